import { expect, mount, open, test } from "./helpers.js";

const ELECTION = "servers 3\nuntil leader\nmark calm\ncrash leader\nuntil leader\nstatus s2";

test("a figure starts at its mark, with the small build only", async ({ page }) => {
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await open(page, "examples/figure.html");
  await expect(page.locator(".caption")).toContainText("Now s2 comes back.");
  await expect(page.locator(".server")).toHaveCount(3);
  expect(requests.filter((url) => url.endsWith(".wasm"))).toEqual([expect.stringContaining("zooscope-figure")]);
});

test("the members step, seek and act, and tell of the moment shown", async ({ page }) => {
  await mount(page, ELECTION);
  const seen = await page.locator("zoo-scope").evaluate((element) => {
    const events = [];
    ["step", "end"].forEach((name) => element.addEventListener(name, (event) => events.push([name, event.detail])));
    const first = element.caption;
    element.step();
    const second = element.caption;
    element.back();
    const again = element.caption;
    element.seek("calm");
    const calm = { leader: element.view.leader, transcript: element.transcript };
    element.seek("end");
    const end = { leader: element.view.leader, transcript: element.transcript };
    element.exec("status s3");
    return { first, second, again, calm, end, acted: element.transcript, events };
  });
  expect(seen.first).toContain("3 servers start");
  expect(seen.second).not.toBe(seen.first);
  expect(seen.again).toBe(seen.first);
  expect(seen.calm).toEqual({ leader: 3, transcript: "servers 3\nuntil leader\nmark calm\n" });
  expect(seen.end).toEqual({ leader: 2, transcript: `${ELECTION}\n#> s2 leader epoch 2\n` });
  expect(seen.acted).toBe(`${seen.end.transcript}status s3\n#> s3 down\n`);
  expect(seen.events.slice(0, 2)).toEqual([["step", 1], ["step", 0]]);
  expect(seen.events.at(-1)).toEqual(["end", null]);
});

test("a figure plays to its end, and then asks for no frames", async ({ page }) => {
  await mount(page, "servers 1\nuntil leader\nmark start\ncrash s1", ["autoplay"]);
  await expect(page.getByRole("button", { name: "Pause" })).toBeVisible();
  await expect(page.getByRole("button", { name: "Play" })).toBeVisible({ timeout: 15_000 });
  await expect(page.locator(".caption")).toContainText("s1 crashes");
  const frames = await page.evaluate(async () => {
    let count = 0;
    const request = window.requestAnimationFrame;
    window.requestAnimationFrame = (callback) => (count++, request(callback));
    await new Promise((resolve) => setTimeout(resolve, 400));
    return count;
  });
  expect(frames).toBe(0);
});

test("a mistyped scenario is shown in place, with its line", async ({ page }) => {
  await mount(page, "\n  servers 3\n  crsh s1\n");
  await expect(page.getByRole("alert")).toContainText("line 2: unknown statement `crsh`");
  expect(await page.locator("zoo-scope").evaluate((element) => element.ready.catch((error) => error.line))).toBe(2);
});

test("a user's text stays text", async ({ page }) => {
  const markup = "<img/src=x>*b*";
  await mount(page, `client a s1\na> create '/${markup.replace("/", "")}' '${markup}'\nsay ${markup}`, ["app"]);
  await page.locator("zoo-scope").evaluate((element) => (element.pause(), element.seek("end")));
  await expect(page.locator(".caption")).toHaveText(markup);
  await expect(page.locator(".tree")).toContainText(markup);
  await expect(page.locator("img")).toHaveCount(0);
});

test("an element can be removed while it plays, and put back", async ({ page }) => {
  await mount(page, ELECTION, ["autoplay"]);
  await page.locator("zoo-scope").evaluate(async (element) => {
    await new Promise((resolve) => element.addEventListener("step", () => resolve(element.remove()), { once: true }));
    document.body.append(element);
    await element.ready;
  });
  await expect(page.locator(".server")).toHaveCount(3);
});
