// The single file and the iframe page.
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { deflateSync } from "node:zlib";
import { expect, press, state, test } from "./helpers.js";

const root = path.resolve(import.meta.dirname, "../..");
const sandboxLink = (page) => page.getByRole("link", { name: "Open in sandbox" });

test.describe("the single file", () => {
  async function openFile(page, info, body, head = "") {
    const file = info.outputPath("page.html");
    copyFileSync(path.join(root, "dist/zooscope-single.js"), info.outputPath("renamed.js"));
    writeFileSync(file, `<!doctype html><html lang="en"><meta charset="utf-8">${head}<script src="renamed.js"></script>${body}`);
    await page.goto(pathToFileURL(file).href);
  }

  test("steps a figure from file://, and requests nothing more", async ({ page, browserName }, info) => {
    const requests = [];
    page.on("request", (request) => requests.push(path.basename(request.url())));
    await openFile(page, info, "<zoo-scope>servers 3\nuntil leader</zoo-scope>");
    const before = await page.locator(".caption").textContent();
    await press(page, "Step");
    await expect(page.locator(".caption")).not.toHaveText(before);
    expect(await page.evaluate(async () => (await Zooscope.load()).run("until leader\nstatus"))).toContain("leader epoch 1");
    // Firefox reports no request for a file.
    expect(requests).toEqual(browserName === "firefox" ? [] : ["page.html", "renamed.js"]);
    await expect(sandboxLink(page)).toHaveCount(0);
  });

  test("links to the sandbox that the page names", async ({ page, baseURL }, info) => {
    await openFile(page, info, "<zoo-scope>until leader</zoo-scope>", `<meta name="zooscope-sandbox" content="${baseURL}">`);
    await expect.poll(() => sandboxLink(page).getAttribute("href")).toContain(baseURL);
  });

  test("says that it has no app and no lessons", async ({ page }, info) => {
    await openFile(page, info, '<zoo-scope app>servers 3</zoo-scope><zoo-scope lesson="9" lang="zh"></zoo-scope>');
    await page.locator("[lesson]").scrollIntoViewIfNeeded();
    await expect(page.getByRole("alert")).toHaveText([/^Zooscope: zooscope-single.js shows figures only/, /只能显示图/]);
  });
});

test.describe("the iframe page", () => {
  function stored(name) {
    const [link, time, ...lines] = readFileSync(path.join(root, "tests/links", name), "utf8").split("\n");
    return { link, time: Number(time), text: lines.join("\n") };
  }
  const [election, lock] = [stored("v1-election.txt"), stored("v1-lock-and-chinese.txt")];
  const pack = (content) => `#v1.0-0-0.${deflateSync(content).toString("base64url")}`;
  const time = async (page) => (await state(page)).view?.time;

  test("opens a link at its moment, fills the frame, and steps", async ({ page, baseURL }) => {
    await page.route("**/host.html", (route) =>
      route.fulfill({ contentType: "text/html", body: `<iframe src="${baseURL}embed.html${election.link}" width="800" height="520"></iframe>` }),
    );
    await page.goto("host.html");
    const frame = page.frameLocator("iframe");
    await expect.poll(() => time(frame)).toBe(election.time);
    expect(await frame.locator("zoo-scope").boundingBox()).toMatchObject({ width: 800, height: 520 });
    expect(await frame.locator("html").evaluate((html) => html.scrollHeight)).toBe(520);
    await press(frame, "Step");
    await expect.poll(() => time(frame)).toBeGreaterThan(election.time);
  });

  test("follows its fragment, with or without a sentence's punctuation", async ({ page }) => {
    await page.goto(`embed.html${election.link}`);
    await expect.poll(() => time(page)).toBe(election.time);
    await page.evaluate((link) => (location.hash = link), `${lock.link}。`);
    await expect.poll(() => time(page)).toBe(lock.time);
    expect(await page.locator("zoo-scope").evaluate((element) => element.textContent)).toBe(lock.text);
  });

  test("takes its options from the query, under a strict policy", async ({ page }) => {
    await page.route("**/embed.html?*", async (route) => {
      const policy = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";
      await route.fulfill({ path: path.join(root, "dist/embed.html"), headers: { "content-security-policy": policy } });
    });
    await page.goto(`embed.html?theme=dark&lang=zh&panels=logs&autoplay&loop${election.link}`);
    await expect(page.locator('zoo-scope[theme="dark"][panels="logs"][autoplay][loop]')).toBeVisible();
    await expect(page.locator(".caption")).toHaveText(/\p{Script=Han}/u);
    expect((await page.locator(".theatre").boundingBox()).width).toBeGreaterThan(page.viewportSize().width - 10);
    await expect.poll(() => time(page)).toBeGreaterThan(election.time);
  });

  test("takes a scenario of the largest size", async ({ page }) => {
    await page.goto(`embed.html${pack(`${"#".repeat(1023)}\n`.repeat(1024))}`);
    await expect(page.locator(".caption")).toBeVisible();
  });

  for (const language of ["en", "zh"]) {
    test(`refuses a bad link in the app's words (${language})`, async ({ page }) => {
      const phrases = readFileSync(path.join(root, `draw/phrases/${language}.txt`), "utf8");
      for (const [link, phrase] of [
        ["", "LinkDamaged"],
        [election.link.slice(0, -4), "LinkDamaged"],
        [election.link.replace("412000-0-0", "412000"), "LinkDamaged"],
        [pack(Buffer.from([0xff])), "LinkDamaged"],
        [pack("#".repeat(2 ** 20 + 1)), "LinkTooLarge"],
        ["#v2.anything", "LinkNewer"],
      ]) {
        await page.goto("about:blank");
        await page.goto(`embed.html?lang=${language}${link}`);
        const words = phrases.match(new RegExp(`^${phrase} = (.+)$`, "m"))[1];
        await expect(page.getByRole("alert")).toHaveText(words);
      }
    });
  }
});
