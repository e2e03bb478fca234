// The ways to embed, in WebKitGTK. Playwright can drive only its own build of WebKit, so these use WebDriver.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "@playwright/test";
import { Builder, By, Key } from "selenium-webdriver";
import { waitForServer } from "selenium-webdriver/http/util.js";
import { findFreePort } from "selenium-webdriver/net/portprober.js";
import { link } from "../browser/helpers.js";
import { ELECTION, WRITE, html, tag } from "../browser/host.js";
import { serve } from "../browser/server.js";

let browser, site, folder;
const processes = [];

test.beforeAll(async () => {
  folder = path.join(test.info().project.outputDir, "webkit-site");
  cpSync(new URL("../../dist", import.meta.url), folder, { recursive: true });
  site = await serve(folder);
  const screen = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", "1280x1024x24"], { stdio: ["ignore", "pipe", "ignore"] });
  const [[display], port] = [await once(screen.stdout, "data"), await findFreePort()];
  const env = { ...process.env, DISPLAY: `:${`${display}`.trim()}` };
  processes.push(spawn("WebKitWebDriver", [`--port=${port}`], { env, stdio: "ignore" }), screen);
  await waitForServer(`http://127.0.0.1:${port}`, 30_000);
  const capabilities = { browserName: "MiniBrowser", "webkitgtk:browserOptions": { binary: process.env.ZOOSCOPE_WEBKIT, args: ["--automation"] } };
  browser = await new Builder().usingServer(`http://127.0.0.1:${port}`).withCapabilities(capabilities).build();
});

test.afterAll(async () => {
  await browser?.quit();
  processes.forEach((process) => process.kill());
  site?.close();
});

const zooscope = (args, input) => execFileSync(process.env.ZOOSCOPE_BIN, args, { input, stdio: "pipe" });
const figure = () => browser.findElement(By.css("zoo-scope"));
const count = (selector) => browser.executeScript((selector) => document.querySelector("zoo-scope")?.shadowRoot.querySelectorAll(selector).length, selector);
const expectCount = (selector, expected) => expect.poll(() => count(selector), { timeout: 30_000 }).toBe(expected);
const read = async (name) => browser.executeScript((element, name) => element[name], await figure(), name);
const ending = async () => browser.executeScript(async (element) => (await element.ready, element.seek("end"), element.transcript), await figure());

async function visit(page, prepare) {
  const name = `pages-${test.info().testId}.html`;
  writeFileSync(path.join(folder, name), page);
  prepare?.();
  await browser.get(site.url + name);
}

test("an element runs to the answers of the command line, and takes only its own keys", async () => {
  await visit(html(`<script>heard = []; addEventListener("keydown", (event) => heard.push(event.key))</script>${tag(WRITE)}`));
  await expectCount(".server", 3);
  const first = await read("caption");
  await (await figure()).click();
  await browser.actions().sendKeys(Key.ARROW_RIGHT, "n").perform();
  await expect.poll(() => read("caption")).not.toBe(first);
  expect(await browser.executeScript("return heard")).toEqual(["n"]);
  expect(await ending()).toBe(zooscope(["run", "-"], `${WRITE}\n`).toString());
});

test("a code block plays under a strict policy", async () => {
  const policy = `<meta http-equiv="content-security-policy" content="default-src 'self'; script-src 'self' 'wasm-unsafe-eval'">`;
  await visit(html(`<pre><code class="language-zooscope autoplay">${ELECTION}</code></pre>`).replace("<link", `${policy}<link`));
  await expectCount(".server.down", 1);
});

for (const [back, scheme] of [["#fff", "light"], ["#111", "dark"]]) {
  test(`a figure follows a ${scheme} page, and its language`, async () => {
    await visit(html(`<div style="color: #999; background: ${back}">${tag(ELECTION)}</div>`, "zh"));
    await expectCount(".server", 3);
    expect(await browser.executeScript((element) => getComputedStyle(element.shadowRoot.querySelector(".figure")).colorScheme, await figure())).toBe(scheme);
    expect(await read("caption")).toMatch(/\p{sc=Han}/u);
  });
}

test("a mistake is named with its line", async () => {
  await visit(html(tag("servers 3\ncrsh s1")));
  await expectCount("[role=alert]", 1);
  await expect(ending()).rejects.toThrow("line 2");
});

test("the app and a lesson load", async () => {
  for (const attributes of ['app style="height: 600px"', 'lesson="tree"']) {
    await visit(html(tag(ELECTION, attributes)));
    await expectCount(".controls", 1);
  }
});

test("the iframe page and the single file run", async () => {
  await browser.get(`${site.url}embed.html${link(WRITE).slice(2)}`);
  await expectCount(".server", 3);
  await visit(html(tag(WRITE)).replace("zooscope.js", "zooscope-single.js"));
  expect(await ending()).toContain("Created /x");
});

test("a poster goes live in its place on a click", async () => {
  const page = path.join(folder, "posters/index.html");
  cpSync(path.join(folder, "embed.html"), page);
  writeFileSync(page, html(tag(ELECTION)).replace("zooscope.js", "../zooscope.js"));
  zooscope(["posters", path.dirname(page)]);
  await browser.get(`${site.url}posters/`);
  await expectCount("#poster img", 1);
  const before = await (await figure()).getRect();
  await (await figure()).click();
  await expectCount(".server.down", 1);
  expect(await (await figure()).getRect()).toEqual(before);
});

test("an animation moves inside an <img>", async () => {
  const render = () => zooscope(["render", "-", "--animate", "-o", path.join(folder, "election.svg")], "servers 5\nuntil leader");
  // The bar at the foot, which always moves, is cut off.
  await visit('<!doctype html><div style="height: 400px; overflow: hidden"><img src="election.svg"></div>', render);
  const seen = new Set();
  await expect.poll(async () => seen.add(await browser.takeScreenshot()).size, { intervals: [300], timeout: 20_000 }).toBeGreaterThan(4);
});
