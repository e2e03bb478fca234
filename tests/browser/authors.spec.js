// What an author of docs meets in the ordinary ways to embed.
import { mkdirSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { test as noisyTest } from "@playwright/test";
import MarkdownIt from "markdown-it";
import { exec, expect, link, openAtBoot, press, test } from "./helpers.js";
import { ELECTION, WRITE, expectScheme, heights, host, ready, tag } from "./host.js";
import { serve } from "./server.js";

const markdown = (text) => new MarkdownIt({ html: true }).render(text);
const snippet = (page, name) => page.getByRole("textbox", { name }).inputValue();
const transcript = (figure) => figure.evaluate(async (element) => (await element.ready, element.seek("end"), element.transcript));
/** The size at which the stage's 12 px text is shown. */
const textSize = (page) => page.locator(".stage").evaluate((stage) => 12 * stage.getScreenCTM().a);

noisyTest("Embed's snippets work on another origin, or name CORS", async ({ page, baseURL }, { outputDir }) => {
  await openAtBoot(page);
  await exec(page, WRITE);
  await press(page, "Embed");
  const pasted = `<!doctype html>${await snippet(page, "HTML")}${markdown(await snippet(page, "Markdown"))}`;
  mkdirSync(outputDir, { recursive: true });
  const [blog, withoutCors] = await Promise.all([serve(outputDir), serve(fileURLToPath(new URL("../../dist", import.meta.url)))]);
  writeFileSync(`${outputDir}/works.html`, pasted);
  writeFileSync(`${outputDir}/fails.html`, pasted.replaceAll(baseURL, withoutCors.url));
  await page.goto(`${blog.url}works.html`);
  await expect(page.locator("zoo-scope")).toHaveCount(2);
  for (const figure of await page.locator("zoo-scope").all()) expect(await transcript(figure)).toContain("Created /x");
  await page.goto(`${blog.url}fails.html`);
  await expect(page.getByRole("alert").first()).toContainText("must allow CORS");
  [blog, withoutCors].forEach((server) => server.close());
});

test("Embed has the whole run, even when rewound", async ({ page }) => {
  await openAtBoot(page);
  await exec(page, "client alice\nalice> create /x 1 &");
  for (let steps = 0; steps < 40; steps++) await page.locator("zoo-scope").evaluate((element) => element.step());
  await page.getByLabel("Timeline").fill("3");
  await press(page, "Embed");
  expect(await transcript(await host(page, (await snippet(page, "HTML")).replace(/^<script.*/, "")))).toContain("Created /x");
});

for (const width of [1440, 800, 390]) {
  test(`the app fits a height of 600 px, ${width} px wide`, async ({ page }) => {
    await page.setViewportSize({ width, height: 900 });
    const app = await host(page, tag(ELECTION, 'app style="height: 600px"'));
    await expect(app.locator(".server")).toHaveCount(3);
    expect(await heights(app.locator(".app"))).toEqual([600]);
    expect(await page.evaluate(() => document.documentElement.scrollHeight)).toBe(900);
    await expect(app.locator(".controls")).toBeInViewport({ ratio: 0.99 });
  });
}

test("an element with a blank line in Markdown runs whole, or says why not", async ({ page }) => {
  const element = "<zoo-scope>\nservers 3\n\nsay the end\n</zoo-scope>";
  for (const text of [element, `Look:\n${element}`, element.replace("\nsay", "\n    say"), `- Look:\n\n  ${element.replaceAll("\n", "\n  ")}`]) {
    const figure = await host(page, markdown(`${text}\n\nMore words.`));
    const outcome = await figure.evaluate((element) => element.ready.then(() => (element.seek("end"), element.caption), (error) => error.message));
    expect(outcome, text).toMatch(/^the end$|Markdown ends the element at a blank line/);
    await expect(page.getByText("More words.").last()).toBeVisible();
  }
});

test("a statement that will fail is named at once", async ({ page }) => {
  const figure = await host(page, tag(`${ELECTION}\nexpect s1 is leader`));
  await expect(figure.getByRole("alert")).toContainText("line 6: expected `s1 is leader`");
  await expect(figure.locator(".controls")).toHaveAttribute("data-step", "0");
});

for (const file of ["zooscope-figure.js", "zooscope-figure_bg.wasm", "write.zk"]) {
  noisyTest(`a load that failed for want of ${file} can be tried again`, async ({ page }) => {
    await page.route("**/write.zk", (route) => route.fulfill({ body: WRITE }));
    let isDown = true;
    await page.route(`**/${file}*`, (route) => (isDown ? route.abort() : route.fallback()));
    const figure = await host(page, tag("", 'src="write.zk"'));
    await press(page, "Try again");
    await expect(page.getByRole("alert")).toContainText("cannot load");
    isDown = false;
    await page.evaluate(() => dispatchEvent(new Event("online")));
    expect(await transcript(figure)).toContain("Created /x");
  });
}

test("a lesson reports its end at its end", async ({ page }) => {
  const lesson = await host(page, '<script>ends = 0; addEventListener("end", () => ends++, true)</script><zoo-scope src="lessons/tree/en.md?v=2"></zoo-scope>');
  await ready(lesson);
  await page.waitForTimeout(500);
  expect(await page.evaluate(() => window.ends)).toBe(0);
  const files = {
    "own.md": "# Mine\n\n<!-- show: tree -->\n\nWords.\n\n## Two\n\n<!-- at: done -->\n\nMore words.\n",
    "story.zk": "until leader\nmark start\nsay hello\nmark done\n",
  };
  await page.route("**/mine/*", (route) => {
    const body = files[route.request().url().match(/mine\/([^?]+)/)[1]];
    return route.fulfill(body ? { body } : { status: 404 });
  });
  await lesson.evaluate((element) => element.setAttribute("src", "mine/own.md"));
  await expect(lesson.getByText("Words.", { exact: true })).toBeVisible();
  expect(await page.evaluate(() => window.ends)).toBe(0);
  await lesson.getByRole("button", { name: /^Next/ }).click();
  await expect.poll(() => page.evaluate(() => window.ends)).toBe(1);
});

for (const attribute of ["", "app"]) {
  test(`step 0 is \`mark start\`, and an earlier mark can be sought, in ${attribute || "a figure"}`, async ({ page }) => {
    const figure = await host(page, tag("until leader\nsay early\nmark early\nwait 1s\nsay opening\nmark start\ncrash leader\nuntil leader", attribute));
    const seek = (target) => figure.evaluate(async (element, target) => (await element.ready, element.pause(), element.seek(target), element.caption), target);
    expect([await seek("end"), await seek(0), await seek("early"), await seek(1), await seek(0)]).toEqual([
      expect.stringContaining("leads epoch 2"), "opening", "early", expect.stringContaining("crashes"), "opening",
    ]);
  });
}

test("the iframe does not play with autoplay=0", async ({ page }) => {
  await page.goto(`embed.html?autoplay=0${link(ELECTION).slice(2)}`);
  await expect(page.getByRole("button", { name: "Play", exact: true })).toBeVisible();
});

for (const height of [740, 480]) {
  test(`the iframe is legible on a phone, ${height} px high`, async ({ page }) => {
    await page.setViewportSize({ width: 358, height });
    await page.goto(`embed.html${link(`servers 5\n${WRITE}`).slice(2)}`);
    await expect.poll(() => textSize(page)).toBeGreaterThanOrEqual(10.5);
  });
}

test("grey text does not make a light page dark, nor a dark page light", async ({ page }) => {
  const figures = await host(page, ["#fff", "#111"].map((back) => `<div style="color: #999; background: ${back}">${tag(ELECTION)}</div>`).join(""));
  await expectScheme(figures.first(), "light");
  await expectScheme(figures.last(), "dark");
});

test('panels="sequence" has room for a diagram', async ({ page }) => {
  const figure = await host(page, tag(WRITE, 'panels="sequence"'));
  await ready(figure);
  await expect.poll(async () => (await heights(figure.locator(".diagram")))[0]).toBeGreaterThan(12 * 24);
});
