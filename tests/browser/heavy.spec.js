// A heavy scenario leaves its page alive. How long each slice takes is the benchmark's business.
import { expect, mount, open, press, state, test } from "./helpers.js";

async function begin(page, text) {
  await open(page, "examples/figure.html");
  await page.evaluate((textContent) => {
    const element = Object.assign(document.createElement("zoo-scope"), { textContent });
    document.querySelector("main").replaceWith(element);
    element.ready.then(() => (window.isReady = true));
  }, text);
}

test("a figure with a long way to its start shows its progress, and can be stopped", async ({ page }) => {
  await begin(page, "servers 9\nwait 23h\nmark start\nsay there");
  await expect(page.locator(".caption")).toContainText("Running ahead");
  expect(await page.evaluate(() => window.isReady)).toBeUndefined();
  await press(page, "Pause");
  await expect(page.locator(".caption")).toContainText("9 servers start");
  expect(await page.evaluate(() => window.isReady)).toBe(true);
});

test("`ready` waits for the start, and the figure then has its panels", async ({ page }) => {
  await mount(page, "client alice\nwait 3h\nmark start\nalice> create /x");
  expect((await state(page)).view.time).toBeGreaterThan(3 * 3_600e6);
  await expect(page.locator(".strip .output")).toBeVisible();
  await expect(page.locator(".controls")).toHaveAttribute("data-step", "0");
});

test("a figure past the limit of work says which limit it met", async ({ page }) => {
  await mount(page, "servers 15\nconfig tickTime=10\nwait 23h\nmark start");
  await page.locator("zoo-scope").evaluate((element) => element.seek("end"));
  await expect(page.locator(".caption")).toContainText(/line 3: .* events/);
});

for (const attributes of [[], ["app"]]) {
  test(`a crowd is drawn at the moment that is sought at once, in ${attributes[0] ?? "a figure"}`, async ({ page }) => {
    const clients = Array.from({ length: 20 }, (_, index) => `client c${index}\n`).join("");
    await open(page, "examples/figure.html");
    await page.evaluate(async ([textContent, names]) => {
      const element = Object.assign(document.createElement("zoo-scope"), { textContent });
      names.forEach((name) => element.setAttribute(name, ""));
      document.querySelector("main").replaceWith(element);
      await element.ready;
      element.pause();
      element.seek("end");
    }, [`servers 15\n${clients}crash s1\nsay the end`, attributes]);
    await expect(page.locator(".caption")).toHaveText("the end");
    await expect(page.locator(".stage .client")).toHaveCount(20);
    await expect(page.locator(".stage .server.down")).toHaveCount(1);
  });
}
