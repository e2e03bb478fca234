import { readFileSync } from "node:fs";
import { exec, expect, mount, open, press, test } from "./helpers.js";

async function example(page, name, mark) {
  await mount(page, readFileSync(`www/examples/stage/${name}.zk`, "utf8"));
  await page.locator("zoo-scope").evaluate((element, mark) => element.seek(mark), mark);
}

const server = (page, name) => page.locator(".server", { has: page.locator(".name", { hasText: name }) });

test("a write is on disk, and counted, before any tree has it", async ({ page }) => {
  await example(page, "commit", "saved");
  await expect(server(page, "s1").locator(".entry.logged")).toHaveText("1:4");
  await expect(page.locator(".stage .value")).toHaveText(["/x = 1", "/x = 1", "/x = 1"]);
  await expect(page.locator(".tally .seat.answered")).toHaveText(["s3"]);
  await expect(page.locator(".phases [aria-current]")).toHaveText("ACK");
  await press(page, "Propose");
  await expect(page.locator(".message .payload").first()).toHaveText("/x = 2");
});

test("a watch is used up, its event has no value, and a lagging server is stale", async ({ page }) => {
  await example(page, "watch", "fired");
  await expect(server(page, "s2").locator(".eye.used")).toHaveCount(1);
  await expect(page.locator(".message.event .payload")).toHaveText("no value");
  await expect(server(page, "s1").locator(".value.stale")).toHaveText("/x = 1");
});

test("the key passes on, and two believers are two keys", async ({ page }) => {
  await example(page, "lock", "handed");
  await expect(page.locator(".recipe .place .mono")).toHaveText(["lock-0", "lock-1", "lock-2"]);
  await expect(page.locator(".recipe .place.first .owner")).toHaveText("bob");
  await page.locator("zoo-scope").evaluate((element) => (element.exec("pause bob\nuntil carol holds /locks"), element.seek("end")));
  await expect(page.locator(".recipe .key")).toHaveCount(2);
});

test("the lower levels use none of the protocol's words, and the client's skips the inside", async ({ page }) => {
  await mount(page, "detail plain\nclient alice s1 s2\nalice> create /x 1\ncrash leader\nuntil leader\nwait 3s\nalice> get /x");
  const walk = () =>
    page.locator("zoo-scope").evaluate(async (element) => {
      const [root, seen] = [element.shadowRoot, new Map()];
      element.seek(0);
      for (let step = 0; step < 200; step++, element.step()) {
        await new Promise((resolve) => setTimeout(resolve));
        seen.set(root.querySelector(".controls").dataset.step, `${root.querySelector(".stage").textContent} ${element.caption}`);
      }
      return [...seen.values()];
    });
  const plain = await walk();
  await page.getByLabel("Level of detail").selectOption("Client");
  const client = await walk();
  expect([...plain, ...client].filter((words) => /zxid|epoch|ACK|PROPOSAL|quorum|\d:\d/.test(words))).toEqual([]);
  expect(client.length).toBeLessThan(plain.length / 3);
  await expect(page.locator(".server")).toHaveText(/^ZooKeeper.*\/x = 1$/);
});

test("a lesson can be presented, and the clicker turns its pages", async ({ page }) => {
  await open(page, "./#lesson/one-write");
  await press(page, "Present");
  const words = await page.locator(".prose").textContent();
  await page.keyboard.press("PageDown");
  await expect(page.locator(".presented .prose")).not.toHaveText(words);
});

test("the phase bar stays the same story under the pointer", async ({ page }) => {
  await mount(page, "client alice s1\nclient bob s2\nalice> create /x 1\nmark start\nbob> get -w /x\nalice> set /x 2\nwait 1s");
  await page.locator("zoo-scope").evaluate((element) => element.seek("end"));
  const names = await page.locator(".phases button").allTextContents();
  expect(names).toContain("Watch set");
  for (const name of names.toReversed()) {
    await press(page, name);
    await expect(page.locator(".phases [aria-current]")).toHaveText(name);
    await expect(page.locator(".phases button")).toHaveText(names);
  }
});

test("the detail attribute comes before the statement, and an unknown level is named", async ({ page }) => {
  await open(page, "examples/figure.html");
  const show = (level) =>
    page.evaluate((level) => {
      document.body.innerHTML = `<zoo-scope detail="${level}">detail plain\nuntil leader</zoo-scope>`;
      return document.querySelector("zoo-scope").ready.then(() => "", String);
    }, level);
  expect(await show("client")).toBe("");
  await expect(page.locator(".server")).toHaveText(/^ZooKeeper/);
  expect(await show("expert")).toContain('no level of detail "expert"');
});

test("a click in the tree pins the focus, and the chosen level outlasts another example", async ({ page }) => {
  await open(page);
  await exec(page, "client alice s1\nalice> create /a 1\nalice> create /b 2\nwait 1s");
  const value = server(page, "s1").locator(".value").first();
  await expect(value).toHaveText("/b = 2");
  await page.locator(".tree .name", { hasText: /^\W*a$/ }).click();
  await expect(value).toHaveText("/a = 1");
  await press(page, "Close");
  await expect(value).toHaveText("/b = 2");
  await page.getByLabel("Level of detail").selectOption("Client");
  await page.getByLabel("Examples").selectOption({ index: 1 });
  await expect(page.locator(".server")).toHaveText(/^ZooKeeper/);
});

test("Present keeps the keyboard after an inspector's Crash and Start", async ({ page }) => {
  await open(page);
  await exec(page, "until leader\nwait 1s");
  await press(page, "Present");
  await server(page, "s1").click();
  for (const name of ["Crash", "Start"]) {
    await press(page, name);
    const before = await page.locator(".controls").getAttribute("data-step");
    await page.keyboard.press("PageUp");
    await expect(page.locator(".controls")).not.toHaveAttribute("data-step", before);
    await page.locator("zoo-scope[app]").evaluate((element) => element.seek("end"));
  }
});

test("a figure's phase bar names no phase before its story has begun", async ({ page }) => {
  await mount(page, "wait 1s\nmark start\ncrash leader\nuntil leader");
  await expect(page.locator(".phases button").first()).toHaveText("No leader");
  await expect(page.locator(".phases [aria-current]")).toHaveCount(0);
  await press(page, "Step");
  await expect(page.locator(".phases [aria-current]")).toHaveText("No leader");
});
