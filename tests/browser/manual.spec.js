import { readFileSync, readdirSync } from "node:fs";
import path from "node:path";
import { dist, root, withPreview } from "../../xtask/site/page.js";
import { expect, press, test } from "./helpers.js";
import { PHONE, overflow, seriousFindings } from "./site.js";

const pages = readdirSync(dist, { recursive: true }).filter((file) => file.endsWith(".html")).map((file) => file.replaceAll("\\", "/"));
const manual = pages.filter((file) => file.startsWith("manual/"));

test("every page has a title of its own, a description and a preview, and its links and pictures lead somewhere", async ({ page, request, baseURL }) => {
  const [titles, ids, targets] = [new Set(), new Map(), new Map()];
  for (const file of pages) {
    await page.goto(file);
    const meta = (name) => page.locator(`meta[name="${name}"], meta[property="${name}"]`).getAttribute("content");
    expect([await meta("og:title"), await meta("og:description")], file).toEqual([await page.title(), await meta("description")]);
    titles.add(await page.title());
    ids.set(page.url(), await page.evaluate(() => [...document.querySelectorAll("[id]")].map(({ id }) => id)));
    const addresses = await page.evaluate(() => [...document.querySelectorAll("a, img")].map((element) => element.href ?? element.src));
    for (const address of [...addresses, new URL(await meta("og:image"), page.url()).href]) targets.set(address, file);
  }
  expect(titles.size).toBe(pages.length);
  for (const [target, file] of targets) {
    if (new URL(target).origin !== new URL(baseURL).origin) continue;
    const [address, fragment] = target.split("#");
    expect((await request.get(address)).status(), `${file}: ${target}`).toBe(200);
    if (fragment && address.includes("/manual/")) expect(ids.get(address), `${file}: ${target}`).toContain(decodeURIComponent(fragment));
  }
});

test("where the site's address is known, a preview's addresses are whole", () => {
  const html = withPreview('<head><title>A</title><meta name="description" content="B" /></head>', "manual/index.html", "https://example.org/zoo");
  expect(html).toContain('"og:image" content="https://example.org/zoo/preview.png"');
  expect(html).toContain('"og:url" content="https://example.org/zoo/manual/"');
});

test("each page of docs/ is listed, and each of its scenarios is a figure that runs to its end", async ({ page }) => {
  for (const name of readdirSync(path.join(root, "docs")).filter((file) => file.endsWith(".md"))) {
    const source = readFileSync(path.join(root, "docs", name), "utf8");
    await page.goto("manual/");
    await page.locator(".contents details > ul > li > a").getByText(source.match(/^# (.+)/)[1], { exact: true }).click();
    await expect(page).toHaveURL(new RegExp(`${path.basename(name, ".md")}.html$`));
    await page.waitForLoadState();
    const transcripts = await page.locator("zoo-scope").evaluateAll((all) =>
      Promise.all(all.map(async (figure) => (await figure.ready, figure.seek("end"), figure.transcript))),
    );
    const unmarked = (text) => text.replace("mark start\n", "");
    const blocks = [...source.matchAll(/^```zk\n([^]*?)^```/gm)].map((match) => unmarked(match[1]));
    expect(transcripts.map(unmarked), name).toEqual(expect.arrayContaining(blocks));
  }
});

test("a page's first figure is open, and the others open on a click", async ({ page }) => {
  await page.goto("manual/recipes.html");
  await expect(page.locator("zoo-scope:visible")).toHaveCount(1);
  const last = page.locator(".run").last();
  await last.getByText("Watch it run").click();
  await last.scrollIntoViewIfNeeded();
  const before = await last.locator(".caption").textContent();
  await press(last, "Step");
  await expect(last.locator(".caption")).not.toHaveText(before);
});

test("on a phone no page scrolls sideways, and the contents fold away", async ({ page }) => {
  await page.setViewportSize(PHONE);
  for (const file of manual) {
    await page.goto(file);
    expect(await overflow(page), file).toBe(0);
    await expect(page.locator("h1")).toBeInViewport();
  }
  await page.getByText("Contents", { exact: true }).click();
  await page.getByRole("link", { name: "Recipes", exact: true }).click();
  await expect(page.locator("h1")).toHaveText("Recipes");
});

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing serious in the manual, ${colorScheme}`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    for (const file of ["index", "scenarios", "embedding"]) {
      await page.goto(`manual/${file}.html`);
      expect(await seriousFindings(page), file).toEqual([]);
    }
  });
}
