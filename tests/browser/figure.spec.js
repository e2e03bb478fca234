import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { exec, expect, mount, open, openAtBoot, press, state, tab, test } from "./helpers.js";

const WRITE = "client alice s1\nmark start\nalice> create /x <b>1</b>";

test("a figure has the panels that it needs, or those that it is told", async ({ page }) => {
  await mount(page, WRITE);
  const element = page.locator("zoo-scope");
  await element.evaluate((element) => element.seek("end"));
  await expect(page.locator(".tree")).toContainText("<b>1</b>");
  await expect(page.locator(".output")).toContainText("Created /x");
  const show = (names) => element.evaluate((element, names) => element.setAttribute("panels", names), names);
  await show("logs, sequence, tree");
  await expect(page.locator(".shown > *")).toHaveCount(3);
  await page.setViewportSize({ width: 600, height: 800 });
  await tab(page, "Sequence diagram");
  await expect(page.locator(".whole .sequence")).toContainText("PROPOSAL");
  await show("stage");
  await expect(page.locator(".stage")).toBeVisible();
  await expect(page.locator(".strip")).toHaveCount(0);
  await show("trees");
  await expect(page.getByRole("alert")).toContainText('no panel "trees"');
});

test("Open in sandbox goes to the same moment", async ({ page }) => {
  await mount(page, WRITE);
  await page.locator("zoo-scope").evaluate((element) => element.seek(4));
  await expect(page.locator(".controls")).toHaveAttribute("data-step", "4");
  const before = await state(page);
  await open(page, await page.getByRole("link", { name: "Open in sandbox" }).getAttribute("href"));
  expect(await state(page)).toEqual(before);
});

test("a page's variables colour the figure", async ({ page }) => {
  await mount(page, WRITE);
  await page.evaluate(() => document.body.style.setProperty("--zooscope-panel", "rgb(1, 2, 3)"));
  await expect(page.locator(".figure")).toHaveCSS("background-color", "rgb(1, 2, 3)");
});

test("Embed's snippets replay the run", async ({ page }) => {
  await openAtBoot(page);
  await exec(page, "client alice\nalice> create /x a&b<c\nalice> get /x");
  await press(page, "Embed");
  const [html, frame] = await Promise.all(["HTML", "iframe"].map((name) => page.getByRole("textbox", { name }).inputValue()));
  const played = async (element) => {
    await element.evaluate(async (element) => (await element.ready, element.seek("end")));
    expect(await element.evaluate((element) => element.transcript)).toContain("#> a&b<c");
  };
  await page.route("**/docs.html", (route) => route.fulfill({ contentType: "text/html", body: `<link rel="icon" href="data:,">${html}${frame}` }));
  await page.goto("docs.html");
  await played(page.locator("zoo-scope"));
  await played(page.frameLocator("iframe").locator("zoo-scope"));
});

// The budget is in docs/speed.md.
test("the loader is within its budget, and the figure under its ceiling", () => {
  const size = (name) => gzipSync(readFileSync(new URL(`../../dist/${name}`, import.meta.url)), { level: 9 }).length;
  expect(size("zooscope.js")).toBeLessThanOrEqual(6_000);
  expect(size("zooscope.js") + size("zooscope-figure.js") + size("zooscope-figure_bg.wasm")).toBeLessThanOrEqual(500_000);
});
