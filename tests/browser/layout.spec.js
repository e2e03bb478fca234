import { readdirSync, readFileSync } from "node:fs";
import { exec, expect, mount, open, press, tab, test } from "./helpers.js";
import { faultsOnStage } from "./stage.js";

const STORY = `client alice s1 s2
client bob s2 s1
client carol s3 s1
bob> stat -w /x
alice> create /x 1
alice> lock /locks
bob> lock /locks &
carol> lock /locks &
wait 1s
alice> unlock /locks
crash leader
wait 4s`;

const PHONE = { width: 390, height: 844 };
const DESKTOP = { width: 1440, height: 900 };
const LAPTOP = { width: 1280, height: 720 };
/** The example page leaves 760 px of this for a figure. */
const ARTICLE = { width: 792, height: 900 };

/** Looks at the stage and the caption at every step, or at `count` of them, evenly spread. */
async function survey(page, least, count = Infinity) {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.evaluate(`window.faultsOnStage = ${faultsOnStage}`);
  return page.locator("zoo-scope").first().evaluate(async (element, [least, count]) => {
    const root = element.shadowRoot;
    element.pause();
    const twoFrames = () => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    await twoFrames();
    let height = 0;
    const [faults, steps] = [[], Number(root.querySelector("input[type=range]").max)];
    for (let step = steps; step >= 0; step -= Math.ceil(steps / count) || 1) {
      element.seek(step);
      while (root.querySelector(".controls").dataset.step !== String(step)) await new Promise((resolve) => setTimeout(resolve));
      // On a phone a recipe makes the stage taller, and it is laid out again in the next frame.
      if (height !== (height = root.querySelector(".room").clientHeight)) await twoFrames();
      for (const node of root.querySelectorAll(".caption, .records .body")) {
        if (node.scrollHeight > node.clientHeight || node.scrollWidth > node.clientWidth) faults.push(`step ${step}: cut off: ${node.textContent}`);
      }
      faults.push(...window.faultsOnStage(element, least).map((fault) => `step ${step}: ${fault}`));
    }
    return { faults: faults.slice(0, 6), steps };
  }, [least, count]);
}

for (const [where, viewport, servers, language, least] of [
  ["the app", LAPTOP, 3, "en", 12],
  ["the app", LAPTOP, 5, "en", 12],
  ["the app", DESKTOP, 5, "zh", 12],
  ["the app", DESKTOP, 9, "en", 12],
  ["the app", LAPTOP, 9, "en", 8],
  ["the app", PHONE, 5, "zh", 12],
  ["Present", LAPTOP, 5, "zh", 16],
  ["a figure", ARTICLE, 5, "en", 12],
  ["a figure", PHONE, 5, "en", 12],
]) {
  test(`in ${where}, ${viewport.width} px wide, ${servers} servers in ${language} are legible at every step`, async ({ page }) => {
    await page.setViewportSize(viewport);
    await mount(page, `servers ${servers}\n${STORY}`, where === "a figure" ? [] : ["app"]);
    await page.locator("zoo-scope").evaluate((element, tag) => (element.lang = tag), language);
    if (where !== "a figure") await page.addStyleTag({ content: "zoo-scope { position: fixed; inset: 0 }" });
    else await page.addStyleTag({ content: "zoo-scope { max-width: 760px }" });
    if (where === "Present") await press(page, "演示");
    const { faults, steps } = await survey(page, least);
    expect(steps).toBeGreaterThan(150);
    expect(faults).toEqual([]);
  });
}

const zkFiles = (folder) => readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".zk")).map((name) => `${folder}/${name}`);
const STORIES = [...zkFiles("www/lessons").filter((name) => name.endsWith("story.zk")), ...zkFiles("www/examples"), ...zkFiles("web/scenarios")];

for (const [viewport, language] of [[ARTICLE, "zh"], [PHONE, "en"]]) {
  test(`every lesson's story and every example is legible ${viewport.width} px wide`, async ({ page }) => {
    test.slow();
    await page.setViewportSize(viewport);
    await open(page, "examples/figure.html");
    const found = [];
    for (const file of STORIES) {
      await page.locator("zoo-scope").evaluate((old, [text, lang]) => {
        const element = Object.assign(document.createElement("zoo-scope"), { textContent: text, lang });
        old.replaceWith(element);
        return element.ready;
      }, [readFileSync(file, "utf8"), language]);
      found.push(...(await survey(page, 12, 25)).faults.map((fault) => `${file}: ${fault}`));
    }
    expect(STORIES.length).toBeGreaterThan(24);
    expect(found).toEqual([]);
  });
}

const LESSONS = readdirSync("www/lessons").filter((name) => !name.includes("."));

for (const [viewport, locale] of [[LAPTOP, "en-US"], [PHONE, "zh-CN"]]) {
  test.describe(() => {
    test.use({ viewport, locale, reducedMotion: "reduce" });

    test(`every step of every lesson is legible on its own page, ${viewport.width} px wide`, async ({ page }) => {
      test.slow();
      await open(page, "./#course");
      await page.evaluate(`window.faultsOnStage = ${faultsOnStage}`);
      const found = [];
      for (const name of LESSONS) {
        await page.evaluate((name) => (location.hash = `lesson/${name}`), name);
        await expect(page.locator(".prose > h2")).toHaveText(readFileSync(`www/lessons/${name}/${locale.slice(0, 2)}.md`, "utf8").match(/^# (.+)/)[1]);
        const faults = await page.locator("zoo-scope[app]").evaluate(async (element) => {
          const [root, faults] = [element.shadowRoot, []];
          for (const [step, dot] of root.querySelectorAll(".dots button").entries()) {
            dot.click();
            for (let frames = 0; frames < 3; frames++) await new Promise(requestAnimationFrame);
            const spilt = [...root.querySelectorAll(".way, .help, .buttons")].filter((row) => row.scrollWidth > row.clientWidth);
            const isBelow = innerWidth > 700 && root.querySelector(".lesson").getBoundingClientRect().bottom > innerHeight;
            const all = [...window.faultsOnStage(element, 12), ...spilt.map((row) => `cut off: ${row.textContent}`), ...(isBelow ? ["too tall"] : [])];
            faults.push(...all.map((fault) => `${step}: ${fault}`));
          }
          return faults;
        });
        found.push(...faults.map((fault) => `${name}/${fault}`));
      }
      expect(LESSONS.length).toBeGreaterThan(24);
      expect(found).toEqual([]);
    });
  });
}

test("on a laptop, By hand shows every choice of an election beside a legible stage, and the list of runs fits", async ({ page }) => {
  await page.setViewportSize(LAPTOP);
  await open(page);
  await exec(page, "until leader\nwait 1s");
  await tab(page, "By hand");
  await press(page, "New election");
  await expect(page.locator(".desks .mail")).toHaveCount(12);
  for (const button of await page.locator(".desks .mail").all()) await expect(button).toBeInViewport({ ratio: 0.99 });
  await press(page, "Step back");
  await press(page, "Restart");
  await expect(page.locator(".runs li")).toHaveCount(2);
  for (const button of await page.locator(".runs button").all()) await expect(button).toBeInViewport({ ratio: 0.99 });
  expect(await page.locator("zoo-scope[app]").evaluate(faultsOnStage, 12)).toEqual([]);
});

for (const [where, address] of [["the sandbox", "./#sandbox"], ["a challenge", "./#lesson/lock-handoff"]]) {
  test(`on a phone, ${where} has the stage, the caption and the console on one screen`, async ({ page }) => {
    await page.setViewportSize(PHONE);
    await open(page, address);
    if (where === "a challenge") await page.locator(".dots button").nth(-2).click();
    await expect(page.locator(".console textarea")).toBeVisible();
    await page.locator(".floor").evaluate((floor) => floor.scrollIntoView());
    for (const part of [".stage", ".caption", ".console textarea"]) await expect(page.locator(part)).toBeInViewport({ ratio: 0.99 });
  });
}
