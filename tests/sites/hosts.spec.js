import { cpSync } from "node:fs";
import path from "node:path";
import { test as base, expect } from "../browser/helpers.js";
import { serve } from "../browser/server.js";
import { checkOut, mdbook, python, root, run } from "./tools.js";

/** Also fails a test whose page asks another origin for anything. */
const test = base.extend({
  page: async ({ page }, use) => {
    const origins = new Set();
    page.on("request", (request) => request.url().startsWith("http") && origins.add(new URL(request.url()).origin));
    await use(page);
    expect([...origins]).toHaveLength(1);
  },
});

/** Builds and serves a site for the tests of a group. `prepare` returns the folder to serve and how to fill it. */
function site(prepare) {
  const served = {};
  test.beforeAll(async () => {
    // The first run installs the generator, and may have to compile it.
    test.setTimeout(1_200_000);
    const { output, build } = prepare();
    Object.assign(served, await serve(output));
    build(served.url);
  });
  test.afterAll(() => served.close?.());
  return served;
}

async function expectToStep(figure) {
  await figure.scrollIntoViewIfNeeded();
  await expect(figure.locator(".server")).toHaveCount(3);
  const before = await figure.locator(".caption").textContent();
  await figure.getByRole("button", { name: "Step", exact: true }).click();
  await expect(figure.locator(".caption")).not.toHaveText(before);
}

async function expectToOpenSandbox(page, figure) {
  const [sandbox] = await Promise.all([page.waitForEvent("popup"), figure.getByRole("link", { name: /Open in sandbox/ }).click()]);
  // On its own, the sandbox has five servers.
  await expect(sandbox.locator("zoo-scope[app] .theatre .server")).toHaveCount(3);
  await sandbox.close();
}

const expectScheme = (figure, scheme) => expect(figure.locator(".figure")).toHaveCSS("color-scheme", scheme);

const transcript = (figure) => figure.evaluate(async (element) => (await element.ready, element.seek("end"), element.transcript));

/** With the focus in the figure, the arrow keys step it, and the host hears nothing of them. */
async function expectToKeepArrows(page, figure) {
  await page.evaluate(() => ((window.heard = []), document.addEventListener("keydown", (event) => window.heard.push(event.key))));
  const before = await figure.locator(".caption").textContent();
  for (const key of ["ArrowRight", "ArrowRight"]) await page.keyboard.press(key);
  await expect(figure.locator(".caption")).not.toHaveText(before);
  expect(await page.evaluate(() => window.heard)).toEqual([]);
}

test.describe("mdBook", () => {
  const book = site(() => {
    const folder = checkOut("mdbook", "src/zooscope");
    cpSync(path.join(root, "dist/zooscope.js"), path.join(folder, "zooscope/zooscope.js"));
    return { output: path.join(folder, "book"), build: () => run(mdbook(), ["build", folder]) };
  });

  test("a fence steps, and the arrow keys turn the page only from outside it", async ({ page }) => {
    await page.goto(`${book.url}election.html`);
    const figure = page.locator("zoo-scope");
    await expectToStep(figure);
    await expectToKeepArrows(page, figure);
    await expectToOpenSandbox(page, figure);
    await page.locator("main p").first().click();
    await page.keyboard.press("ArrowRight");
    await expect(page).toHaveURL(/write\.html$/);
    await expect(figure.getByRole("button", { name: "Pause" })).toBeVisible();
    expect(await transcript(figure)).toContain("Created /greeting");
  });

  test("a figure follows each of the book's themes", async ({ page }) => {
    await page.goto(book.url);
    await page.getByRole("button", { name: "Change theme" }).click();
    for (const [theme, scheme] of Object.entries({ Coal: "dark", Rust: "light", Navy: "dark", Light: "light", Ayu: "dark" })) {
      await page.getByRole("menuitem", { name: theme }).click();
      await expectScheme(page.locator("zoo-scope"), scheme);
    }
  });

  test.describe("without scripts", () => {
    test.use({ javaScriptEnabled: false });
    test("a fence stays a code block", async ({ page }) => {
      await page.goto(book.url);
      await expect(page.locator("main pre")).toContainText("crash leader");
    });
  });
});

test.describe("MkDocs Material", () => {
  const docs = site(() => {
    const cwd = checkOut("mkdocs", "zooscope");
    const build = (url) => run(python(), ["-m", "mkdocs", "build", "--strict"], { cwd, env: { ...process.env, SITE_URL: url } });
    return { output: path.join(cwd, "site"), build };
  });

  test("fences step before and after instant navigation, with one fetch of the wasm", async ({ page }) => {
    const fetched = [];
    page.on("request", (request) => request.url().endsWith(".wasm") && fetched.push(request.url()));
    await page.goto(docs.url, { waitUntil: "networkidle" });
    const figure = page.locator("zoo-scope");
    await expectToStep(figure);
    await expectToKeepArrows(page, figure);
    await page.locator(".md-nav--primary").getByRole("link", { name: "A write" }).click();
    await expect(page.locator("h1")).toHaveText("A write");
    await expectToStep(figure);
    expect(await transcript(figure)).toContain("Created /greeting");
    await page.goBack();
    await expect(page.locator("h1")).toHaveText("An election");
    await expectToStep(figure);
    expect(fetched).toHaveLength(1);
    await expectToOpenSandbox(page, figure);
  });

  test("a lesson opens, and its files are not pages of the site", async ({ page, request }) => {
    await page.goto(`${docs.url}lesson/`);
    await expect(page.locator("zoo-scope .controls")).toBeVisible();
    expect((await (await request.get(`${docs.url}sitemap.xml`)).text()).match(/<loc>/g)).toHaveLength(3);
  });

  test("a figure follows the palette's toggle", async ({ page }) => {
    await page.goto(docs.url);
    await expectScheme(page.locator("zoo-scope"), "light");
    await page.getByTitle("Switch to dark mode").click();
    await expectScheme(page.locator("zoo-scope"), "dark");
  });
});

test.describe("Sphinx", () => {
  const docs = site(() => {
    const cwd = checkOut("sphinx", "_static/zooscope");
    return { output: path.join(cwd, "_build"), build: () => run(python(), ["-m", "sphinx", "-W", ".", "_build"], { cwd }) };
  });
  test.use({ colorScheme: "dark" });

  test("code blocks step, with or without line numbers, and stay as light as the page", async ({ page }) => {
    await page.goto(docs.url);
    const figures = page.locator("zoo-scope");
    await expect(figures).toHaveCount(2);
    for (const figure of await figures.all()) {
      await expectToStep(figure);
      await expectScheme(figure, "light");
    }
    expect(await transcript(figures.last())).toContain("Created /greeting");
    await expectToOpenSandbox(page, figures.first());
  });
});

test.describe("reveal.js", () => {
  const deck = site(() => {
    const output = checkOut("reveal", "zooscope");
    const build = () => cpSync(path.join(root, "node_modules/reveal.js/dist"), path.join(output, "reveal"), { recursive: true });
    return { output, build };
  });

  test("a Markdown fence steps on a dark, scaled slide, and keeps its arrow keys from the deck", async ({ page }) => {
    await page.goto(deck.url);
    const figure = page.locator("zoo-scope").first();
    await expectToStep(figure);
    await expectScheme(figure, "dark");
    expect(await page.evaluate(() => window.Reveal.getScale())).toBeGreaterThan(1.1);
    await expect(figure).toBeInViewport({ ratio: 0.99 });
    await expectToKeepArrows(page, figure);
    await page.getByRole("heading", { name: "An election" }).click();
    await page.keyboard.press("ArrowRight");
    await expect(page).toHaveURL(/#\/1$/);
  });

  test("a figure plays only once its slide is shown", async ({ page }) => {
    await page.goto(deck.url);
    await page.locator(".reveal.ready").waitFor();
    const figure = page.locator("zoo-scope").nth(1);
    const moment = () => figure.evaluate(async (element) => (await element.ready, JSON.stringify(element.view)));
    const start = await moment();
    await page.waitForTimeout(3000);
    expect(await moment()).toBe(start);
    await page.keyboard.press("ArrowRight");
    await expect.poll(moment, { timeout: 20_000 }).not.toBe(start);
    await expect(figure).toBeInViewport({ ratio: 0.99 });
  });

  for (const key of ["PageDown", "n"]) {
    test(`${key} turns the slide after a click on a figure`, async ({ page }) => {
      await page.goto(deck.url);
      await expectToStep(page.locator("zoo-scope").first());
      await page.keyboard.press("b");
      await expect(page.locator(".reveal")).toHaveClass(/paused/);
      await page.keyboard.press("b");
      await page.keyboard.press(key);
      await expect(page).toHaveURL(/#\/1$/);
    });
  }

  test("a figure with panels fits its slide, and a fragment appears in its turn", async ({ page }) => {
    await page.goto(`${deck.url}#/2`);
    const figure = page.locator("zoo-scope").last();
    await expect(page.getByRole("heading", { name: "A lock" })).toBeVisible();
    await expect(figure).toBeHidden();
    await page.keyboard.press("ArrowRight");
    await expect(figure.locator(".strip")).toBeVisible();
    await expect.poll(() => page.locator("section.present").evaluate((slide) => slide.offsetHeight)).toBeLessThanOrEqual(700);
  });
});
