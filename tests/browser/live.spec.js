// The sandbox, attached to `zooscope serve`, with a client on a real socket.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { connect } from "node:net";
import { createInterface } from "node:readline";
import { expect, open, press, saved, state, tab, test } from "./helpers.js";

const caption = (page) => page.locator(".caption");
const int = (number) => Buffer.from(Int32Array.of(number).buffer).reverse();
const sized = (...parts) => {
  const bytes = Buffer.concat(parts.map((part) => Buffer.from(part)));
  return Buffer.concat([int(bytes.length), bytes]);
};

test("a real client is on the stage, the past can be studied while it goes on, and a click is a fault", async ({ page }) => {
  const command = spawn(process.env.ZOOSCOPE_BIN, ["serve", "--port", "0", "--page", "dist"]);
  try {
    const lines = createInterface({ input: command.stdout })[Symbol.asyncIterator]();
    const printed = async (start) => {
      for (;;) {
        const { value } = await lines.next();
        if (value.startsWith(start)) return value.slice(start.length);
      }
    };
    const [servers, address] = [await printed("Connect to "), await printed("Watch at ")];
    await open(page, address);
    await expect(page.locator("code.servers")).toHaveText(servers);

    const socket = connect(Number(servers.split(/[:,]/)[1]), "127.0.0.1").on("error", () => {});
    const send = (...parts) => (socket.write(sized(...parts)), once(socket, "data"));
    const create = (path) => send(int(1), int(1), sized(path), sized("<b>"), int(1), int(31), sized("world"), sized("anyone"), int(1));
    await send(Buffer.alloc(12), int(40_000), Buffer.alloc(12));
    await create("/lock");
    await expect(page.locator(".live")).toContainText("behind");
    await expect(async () => {
      await page.getByRole("button", { name: "Jump to now" }).click({ force: true });
      await expect(caption(page)).toContainText("Created /lock", { timeout: 1_000 });
    }).toPass();
    await expect(page.locator(".tree")).toContainText(/lock.*c1/s);

    await press(page, "Step back");
    const past = await state(page);
    await create("/later");
    await tab(page, "Scenario");
    await expect(page.getByLabel("The scenario's text")).toHaveValue(/create \/later/);
    expect((await state(page)).view).toEqual(past.view);

    await press(page, "Crash leader");
    expect(await printed("page> ")).toBe("crash s3");
    await expect(page.getByLabel("The scenario's text")).toHaveValue(/crash s3/);
    const text = await saved(page, () => press(page, "Save"));
    expect(execFileSync(process.env.ZOOSCOPE_BIN, ["run", "-"], { input: text, encoding: "utf8" })).toContain("#> c1: Created /later");
    await expect(page).toHaveURL(address);
  } finally {
    command.kill();
  }
  await expect(page.locator(".live")).toContainText("The command has stopped");
});
