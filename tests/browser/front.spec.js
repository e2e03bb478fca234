import { readFileSync } from "node:fs";
import { expect, open, press, test } from "./helpers.js";
import { PHONE, overflow, seriousFindings } from "./site.js";

const hero = (page) => page.locator(".hero zoo-scope");
const story = (page) => page.locator(".story");
const counts = (page) => page.locator(".score b");
const link = (page, name) => page.getByRole("link", { name, exact: true }).click();

/** With a clock that the test can wind on, and a page that makes no move of its own. */
async function openStill(page) {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.clock.install();
  await open(page, "./");
  await expect(page.locator(".hero.live")).toBeVisible();
}

/** Lets the page's time pass, in few frames, until the check holds. */
async function windUntil(page, check, seconds = 120) {
  for (let passed = 0; passed < seconds * 4 && !(await check()); passed++) await page.clock.fastForward(250);
  expect(await check()).toBeTruthy();
}

const windTo = (page, words) => windUntil(page, async () => (await story(page).textContent()).includes(words));

async function write(page, value) {
  await page.getByLabel("A value to write").fill(value);
  await page.keyboard.press("Enter");
}

test.describe("the first screen", () => {
  for (const [name, viewport] of [["a desktop", { width: 1280, height: 720 }], ["a phone", PHONE]]) {
    test(`on ${name} it shows before any wasm, does not jump, and keeps an early click`, async ({ page }) => {
      await page.setViewportSize(viewport);
      await page.emulateMedia({ reducedMotion: "reduce" });
      const wasm = new Promise((resolve) => page.route("**/*.wasm", resolve));
      await page.goto("./");
      const invited = page.getByRole("button", { name: "Crash s3, the leader" });
      for (const part of [page.locator("h1"), page.getByLabel("A value to write"), page.locator(".scene"), page.locator(".invited + .bubble", { hasText: "Click to crash it" })]) {
        await expect(part).toBeInViewport({ ratio: 1 });
      }
      const boxes = (cards) => cards.evaluateAll((all) => all.flatMap((card) => Object.values(card.getBoundingClientRect().toJSON()).map(Math.round)));
      const poster = page.locator(".poster svg:visible");
      await expect(poster).toContainText("Leader");
      const before = await boxes(poster.locator(".body"));
      expect(before).not.toEqual([]);
      await invited.click();
      await (await wasm).continue();
      await expect(counts(page)).toHaveText(["0", "1", "0"]);
      expect(await boxes(hero(page).locator(".body"))).toEqual(before);
      expect(await overflow(page)).toBe(0);
    });
  }

  test("a write survives its leader, two down refuse the next, and a restart mends that", async ({ page }) => {
    await openStill(page);
    await press(page, "Write it");
    await windTo(page, "hello is confirmed");
    await press(page, "Crash s3, the leader");
    await write(page, "held");
    await expect(page.locator(".remark")).toContainText("held will be sent");
    await windTo(page, "held is confirmed with one server down");
    await expect(page.locator(".invited")).toHaveAccessibleName("Crash s2, the leader");

    await page.getByRole("button", { name: "Crash s2" }).focus();
    await page.keyboard.press("Enter");
    await expect(story(page)).toContainText("s1 alone refuses writes");
    await expect(page.locator(".invited")).toHaveAccessibleName("Restart s2");
    await write(page, "never");
    await expect(story(page)).toContainText("never is refused. A write needs two servers of three");
    await windUntil(page, () => hero(page).evaluate(({ transcript }) => transcript.includes("ConnectionLoss")));

    await press(page, "Crash s1");
    await expect(story(page)).toContainText("All three are down");
    await press(page, "Restart s3");
    await press(page, "Restart s1");
    await windTo(page, "s1 leads now");
    await expect(hero(page).locator(".server.leader")).toContainText("held");
    await expect(counts(page)).toHaveText(["2", "3", "0"]);
  });

  test("the count shows a loss when a broken rule causes one", async ({ page }) => {
    await openStill(page);
    await hero(page).evaluate((figure) => {
      figure.textContent = `break flush-before-ack\n${figure.textContent}\nhold s1 disk\nhold s2 disk`;
    });
    await expect.poll(() => hero(page).evaluate(({ view }) => view?.brokenRules)).toEqual(["flush-before-ack"]);
    await hero(page).evaluate((figure) => figure.seek("end"));
    await press(page, "Write it");
    await windTo(page, "hello is confirmed");
    await hero(page).evaluate((figure) => figure.exec("crash s1 s2 s3\nrelease s1 disk\nrelease s2 disk\nstart s1 s2\nuntil leader"));
    await expect(counts(page)).toHaveText(["1", "3", "1"]);
  });

  test("whatever is typed is written as it is, and stays text", async ({ page }) => {
    await openStill(page);
    await write(page, " \u3000");
    await expect(page.locator(".remark")).toHaveText("Type a value first.");
    const values = ["你好 世界", '"a" b', "it's", "-v", "&", "# $& {server}", "“x”", "长".repeat(60), "<img src=x>*"];
    for (const value of values) {
      await write(page, value);
      await windTo(page, "is confirmed");
      const stored = await hero(page).evaluate((figure) => (figure.exec("alice> get /x"), figure.transcript.trimEnd().split("\n").at(-1)));
      expect(stored).toBe(`#> ${value}`);
    }
    await expect(story(page).locator("b")).toHaveText("<img src=x>*");
    // In a burst, each finishes the one before it.
    for (const value of [`"both" 'kinds'`, "a", "b"]) await write(page, value);
    await windTo(page, "b is confirmed");
    await expect(counts(page)).toHaveText([`${values.length + 3}`, "0", "0"]);
  });

  test("left alone it plays on, in runs of a bounded length", async ({ page }) => {
    await page.clock.install();
    await open(page, "./");
    const text = () => hero(page).textContent();
    const [opening, seen] = [await text(), new Set()];
    // Watching thirty moves would take minutes, so each is hurried to its end.
    await windUntil(page, async () => {
      seen.add(await story(page).textContent());
      await hero(page).evaluate((figure) => figure.view?.messages.length && figure.exec("wait 3s", { play: false }));
      await hero(page).evaluate((figure) => figure.view && figure.play());
      await page.clock.fastForward(4000);
      return (await text()) !== opening;
    }, 300);
    const [confirmed, crashed, lost] = (await counts(page).allTextContents()).map(Number);
    expect([confirmed > 8, crashed > 4, lost, seen.size > 15]).toEqual([true, true, 0, true]);
    await windUntil(page, async () => Number(await counts(page).first().textContent()) > confirmed);
    expect(await hero(page).evaluate(({ transcript }) => transcript.match(/&$/gm).length)).toBeLessThan(3);
  });

  test("it yields to the visitor, and stays still when paused", async ({ page }) => {
    await page.clock.install();
    await open(page, "./");
    await windTo(page, "alice writes");
    await write(page, "mine");
    await windTo(page, "mine is confirmed");
    for (let frames = 0; frames < 60; frames++) await page.clock.fastForward(250);
    await expect(counts(page)).toHaveText(["2", "0", "0"]);
    await page.locator("button.pause").click();
    await page.clock.fastForward(60_000);
    await expect(counts(page)).toHaveText(["2", "0", "0"]);
    await press(page, "Let it play by itself");
    await windTo(page, "The leader has crashed");
  });

  test("without WebAssembly it keeps its picture, and says why nothing moves", async ({ page }) => {
    await page.addInitScript(() => delete window.WebAssembly);
    await page.goto("./");
    await expect(story(page)).toContainText("WebAssembly is turned off");
    await expect(page.locator(".poster")).toHaveCSS("opacity", "1");
  });
});

test("each section's button plays what its hint says, twice over, and its lesson exists", async ({ page, request }) => {
  await open(page, "./");
  const outcomes = {
    why: "expect /boss is bob",
    majority: "expect s1 is leader\nexpect /x is new on s2",
    election: "expect s4 is leader",
    commit: "expect /x is 2 on s3",
    watch: "expect /x is 3",
    lock: "expect bob holds /locks\nexpect /locks woke 1\nexpect not /locks woke 2",
  };
  await expect(page.locator(".try")).toHaveCount(Object.keys(outcomes).length);
  for (const [id, outcome] of Object.entries(outcomes)) {
    const section = page.locator(`#${id}`);
    const figure = section.locator("zoo-scope");
    for (let round = 0; round < 2; round++) {
      await section.locator(".try").click();
      await expect(section.locator(".hint")).toBeVisible();
      await expect(figure.getByRole("button", { name: "Pause" })).toBeVisible();
      await figure.evaluate((element, lines) => (element.pause(), element.seek("end"), element.exec(lines)), outcome);
    }
    const lesson = (await section.locator(".next a").getAttribute("href")).replace("#lesson", "lessons");
    expect((await request.get(`${lesson}/en.md`)).status(), lesson).toBe(200);
  }
  expect((await page.locator("#watch zoo-scope").evaluate(({ transcript }) => transcript)).match(/NodeDataChanged/g)).toHaveLength(1);
});

test("a figure starts when the reader reaches it, and none draws off screen", async ({ page }) => {
  await page.addInitScript(() => {
    const request = requestAnimationFrame;
    window.drawn = 0;
    window.requestAnimationFrame = (callback) => (window.drawn++, request(callback));
  });
  await open(page, "./");
  const figure = page.locator("#election zoo-scope");
  await figure.evaluate((element) => element.ready);
  await expect(figure.getByRole("button", { name: "Play" })).toBeVisible();
  await figure.evaluate((element) => element.scrollIntoView({ block: "center" }));
  await expect(figure.getByRole("button", { name: "Pause" })).toBeVisible();
  await page.locator("footer").scrollIntoViewIfNeeded();
  await page.waitForTimeout(500);
  const frames = await page.evaluate(() => window.drawn);
  await page.waitForTimeout(1500);
  expect([frames > 0, await page.evaluate(() => window.drawn)]).toEqual([true, frames]);
});

for (const [colorScheme, locale, viewport] of [["light", "en", { width: 1280, height: 720 }], ["dark", "zh-CN", PHONE]]) {
  test.describe(`${colorScheme}, ${locale}`, () => {
    test.use({ colorScheme, locale, viewport, hasTouch: true });
    test("axe finds nothing serious, and only one language shows", async ({ page }) => {
      await page.emulateMedia({ reducedMotion: "reduce" });
      await open(page, "./");
      await page.locator(".invited").tap();
      await expect(counts(page)).toHaveText(["0", "1", "0"]);
      await page.locator("zoo-scope").evaluateAll((all) => Promise.all(all.map((figure) => figure.ready)));
      expect(await seriousFindings(page)).toEqual([]);
      const words = [await page.title(), ...(await page.locator("main :is(h1, h2, .story, .try):visible").allInnerTexts())];
      expect(words.filter((text) => /\p{Script=Han}/u.test(text) === (locale === "en"))).toEqual([]);
      expect(await page.locator("#front .en").count()).toBe(await page.locator("#front .zh").count());
    });
  });
}

test.describe("beside the app", () => {
  const shared = readFileSync(new URL("../links/v1-election.txt", import.meta.url), "utf8").split("\n")[0];

  for (const [fragment, sign, title] of [
    ["#sandbox", ".app", /^Sandbox · /],
    ["#course", ".chapters", /^Course · /],
    ["#lesson/one-write/2).", ".lesson", / · Zooscope$/],
    [shared, ".app", /^Sandbox · /],
  ]) {
    test(`${fragment.slice(0, 22)} opens with no flash of the front page`, async ({ page }) => {
      const builds = [];
      page.on("request", (request) => request.url().endsWith(".wasm") && builds.push(request.url().split("/").at(-1)));
      await page.addInitScript(() => {
        new MutationObserver(() => (window.flashed ||= document.querySelector("#front")?.checkVisibility())).observe(document, { subtree: true, childList: true });
      });
      await open(page, `./${fragment}`);
      await expect(page.locator(sign)).toBeVisible();
      await expect(page).toHaveTitle(title);
      expect([Boolean(await page.evaluate(() => window.flashed)), builds]).toEqual([false, ["zooscope-app_bg.wasm"]]);
    });
  }

  test("the app loads only when it is opened, and Back and Forward lose neither page's run", async ({ page }) => {
    const requests = [];
    page.on("request", (request) => requests.push(request.url()));
    await open(page, "./#sandboxes");
    await page.locator("button.pause").click();
    await press(page, "Crash s1");
    await expect(counts(page).nth(1)).toHaveText("1");
    const title = await page.title();
    expect(requests.filter((url) => url.includes("zooscope-app"))).toEqual([]);

    await link(page, "Open the sandbox");
    const app = page.locator("zoo-scope[app]");
    await app.evaluate((element) => element.ready);
    await expect(app.locator(".stage")).toBeVisible();
    await app.evaluate((element) => (element.pause(), element.exec("client zed\nzed> create /kept")));
    await expect(page).toHaveURL(/#v1/);
    await page.goBack();
    await expect(page.getByRole("link", { name: "Open the sandbox" })).toBeInViewport();
    await expect(page).toHaveTitle(title);
    await page.goForward();
    await expect(page.locator(".tree")).toContainText("kept");

    await link(page, "Zooscope");
    await expect(page.locator("h1:visible")).toBeInViewport();
    await press(page, "Crash s2");
    await expect(counts(page).nth(1)).toHaveText("2");
    await link(page, "Sandbox");
    await expect(page.locator(".tree")).toContainText("kept");
  });

  test("the front page, the app and the manual share their header's links, language and theme", async ({ page }) => {
    const links = () => page.locator("header:visible nav a").evaluateAll((all) => all.map((a) => [a.innerText, a.href]));
    await open(page, "./");
    await press(page, "Dark theme");
    await press(page, "中文");
    await expect(story(page)).toHaveText(/\p{Script=Han}/u);
    const front = await links();
    expect(front.map(([name]) => name)).toEqual(["课程", "沙盒", "嵌入", "手册"]);
    await link(page, "课程");
    await expect(page.getByRole("button", { name: "深色主题" })).toHaveAttribute("aria-pressed", "true");
    await expect(page).toHaveTitle("课程 · Zooscope");
    expect(await links()).toEqual(front);

    await press(page, "深色主题");
    await press(page, "English");
    await page.goBack();
    await expect(page.getByRole("button", { name: "Dark theme" })).toHaveAttribute("aria-pressed", "false");
    await press(page, "Dark theme");
    await press(page, "中文");
    await page.goForward();
    await expect(page.getByRole("button", { name: "深色主题" })).toHaveAttribute("aria-pressed", "true");
    await link(page, "手册");
    await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
    expect(await links()).toEqual(front);
  });
});
