// Pictures and posters, on a site of their own.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { test as base, expect } from "./helpers.js";
import { ELECTION, WRITE, html, tag } from "./host.js";
import { serve } from "./server.js";

const zooscope = (args, input) => execFileSync(process.env.ZOOSCOPE_BIN, args, { input, encoding: "utf8", stdio: "pipe" });

const test = base.extend({
  /** Writes files beside a figure's own, lets `prepare` work on the folder, and serves it. */
  site: async ({ page }, use, { outputDir }) => {
    let server;
    await use(async (files, { headers, prepare } = {}) => {
      mkdirSync(outputDir, { recursive: true });
      for (const name of ["zooscope.js", "zooscope-figure.js", "zooscope-figure_bg.wasm", "icon.svg"]) {
        cpSync(new URL(`../../dist/${name}`, import.meta.url), path.join(outputDir, name));
      }
      for (const [name, text] of Object.entries(files)) writeFileSync(path.join(outputDir, name), text);
      prepare?.(outputDir);
      server = await serve(outputDir, headers);
      await page.goto(server.url);
      return server;
    });
    server?.close();
  },
});

const withPosters = { prepare: (folder) => zooscope(["posters", folder]) };
const gzipped = (sent) => sent.reduce((sum, { body }) => sum + gzipSync(body, { level: 9 }).length, 0);
const hasWasm = (sent) => sent.some(({ file }) => file.endsWith(".wasm"));

/** How many pictures of the stage differ, of those taken over three seconds. The bar at the foot, which always moves, is left out. */
async function looks(page) {
  const [seen, clip] = [new Set(), { ...(await page.locator("img").boundingBox()), height: 400 }];
  for (let shots = 0; shots < 10; shots++) {
    seen.add((await page.screenshot({ clip })).toString("base64"));
    await page.waitForTimeout(300);
  }
  return seen.size;
}

const animated = () => ({
  "index.html": '<!doctype html><img src="election.svg" alt="An election">',
  "election.svg": zooscope(["render", "-", "--animate"], "servers 5\nuntil leader"),
});

test("an animation moves inside an <img>, under a policy that allows nothing else", async ({ page, site, browserName }) => {
  // There Playwright adds a style to the page for each screenshot, and the policy's refusal is logged.
  if (browserName === "firefox") page.removeAllListeners("pageerror");
  const files = animated();
  const { sent } = await site(files, { headers: { "content-security-policy": "default-src 'none'; img-src 'self'" } });
  expect(await looks(page)).toBeGreaterThan(4);
  expect(new Set(sent.map(({ file }) => file))).toEqual(new Set(["/index.html", "/election.svg"]));
  expect(gzipSync(files["election.svg"]).length).toBeLessThanOrEqual(30_000);
});

test("with reduced motion and in print, an animation shows its ending", async ({ page, site, browserName }) => {
  test.skip(browserName !== "chromium", "Only Chromium lets a test emulate these");
  const { url } = await site(animated());
  await page.goto(`${url}election.svg`);
  await expect(page.locator(".film")).toBeVisible();
  for (const media of [{ reducedMotion: "reduce" }, { reducedMotion: "no-preference", media: "print" }]) {
    await page.emulateMedia(media);
    await expect(page.locator(".film")).toBeHidden();
    await expect(page.locator("svg > .caption").first()).toContainText("s5 leads epoch 1");
  }
});

test("a page with a poster is light until it is clicked, and then plays in the same place", async ({ page, site }) => {
  const { sent } = await site({ "index.html": html(`${tag("servers 5\nuntil leader\nmark start\ncrash leader\nuntil leader")}<p>After</p>`) }, withPosters);
  const [figure, after] = [page.locator("zoo-scope"), page.getByText("After", { exact: true })];
  await expect.poll(() => figure.locator("img").evaluate((image) => image.complete && image.naturalWidth)).toBeGreaterThan(0);
  await page.waitForTimeout(500);
  const places = async () => [await figure.boundingBox(), await after.boundingBox()];
  const before = await places();
  expect([hasWasm(sent), gzipped(sent) <= 40_000]).toEqual([false, true]);
  const light = sent.length;
  await figure.locator("img").click();
  await expect(figure.getByRole("button", { name: "Pause" })).toBeFocused();
  expect(await places()).toEqual(before);
  const live = [sent.find(({ file }) => file === "/zooscope.js"), ...sent.slice(light)];
  expect([hasWasm(live), gzipped(live) <= 500_000]).toEqual([true, true]);
});

test("the focus or a script wakes one poster, paused", async ({ page, site }) => {
  await site({ "index.html": html(tag(ELECTION) + tag(WRITE) + tag(ELECTION)) }, withPosters);
  const figures = page.locator("zoo-scope");
  await page.keyboard.press("Tab");
  await expect(figures.first().locator(".controls").getByRole("button", { name: "Play", exact: true })).toBeFocused();
  await figures.nth(1).evaluate((element) => element.seek("end"));
  await expect(figures.nth(1).locator(".output")).toContainText("Created /x");
  await expect(page.locator("#poster")).toHaveCount(1);
});

test("a code block and a `src` get posters too, and a poster that is missing gives way to its figure", async ({ page, site }) => {
  const body = `<pre><code class="language-zooscope">${ELECTION}</code></pre>${tag("", 'src="write.zk" poster="write.svg"')}`;
  const prepare = (folder) => {
    withPosters.prepare(folder);
    expect(readFileSync(path.join(folder, "write.svg"), "utf8")).toContain("3 servers start");
    writeFileSync(path.join(folder, "index.html"), tag(ELECTION, 'poster="icon.svg"'), { flag: "a" });
  };
  await site({ "index.html": html(body), "write.zk": WRITE }, { prepare });
  await expect(page.locator("#poster img")).toHaveCount(3);
  await page.locator("zoo-scope").last().scrollIntoViewIfNeeded();
  await page.locator("zoo-scope").last().evaluate((element) => element.setAttribute("poster", "data:,"));
  await expect(page.locator("zoo-scope").last().locator(".server")).toHaveCount(3);
});
