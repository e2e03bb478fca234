// The sandbox's Export.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { exec, expect, link, open, press, saved, test } from "./helpers.js";

const RUN = "client alice s1\nmark start\nalice> create /<i>& 1\nsay <script>&\n";

async function openExport(page, text = RUN) {
  await open(page, link(text));
  await page.locator("zoo-scope").evaluate((element) => element.seek("end"));
  await press(page, "Export…");
}

test("Export's SVG files are those of `zooscope render`, with users' text as text", async ({ page }) => {
  await openExport(page);
  for (const [form, flags, words] of [
    ["This moment", [], "<script>&"],
    ["The whole run, moving", ["--animate"], "<script>&"],
    ["Key steps, side by side", ["--strip"], "<script>&"],
    ["Sequence diagram, up to this moment", ["--sequence"], "create /<i>&"],
  ]) {
    const svg = await saved(page, () => press(page, `${form}: SVG`));
    const parsed = await page.evaluate((text) => {
      const picture = new DOMParser().parseFromString(text, "image/svg+xml");
      return { strays: picture.querySelectorAll("parsererror, script, i").length, texts: [...picture.querySelectorAll("text")].map((node) => node.textContent) };
    }, svg);
    expect(parsed).toEqual({ strays: 0, texts: expect.arrayContaining([words]) });
    expect(svg === execFileSync(process.env.ZOOSCOPE_BIN, ["render", "-", ...flags], { input: RUN, encoding: "utf8" }), form).toBe(true);
  }
});

test("Export makes a PNG, and a GIF that moves", async ({ page }) => {
  await openExport(page);
  await expect(page.locator(".export [aria-disabled]")).toHaveCount(0);
  const decoded = async (name, type) => {
    const [download] = await Promise.all([page.waitForEvent("download", { timeout: 90_000 }), press(page, name)]);
    return page.evaluate(async ([text, type]) => {
      const decoder = new ImageDecoder({ data: Uint8Array.fromBase64(text), type });
      const { image } = await decoder.decode();
      const width = image.displayWidth;
      image.close();
      return [width, decoder.tracks.selectedTrack.frameCount];
    }, [readFileSync(await download.path(), "base64"), type]);
  };
  expect(await decoded("This moment: PNG", "image/png")).toEqual([1520, 1]);
  const [width, frames] = await decoded("The whole run, moving: GIF", "image/gif");
  expect([width, frames > 20]).toEqual([760, true]);
});

test("Export says when a run is too long to animate", async ({ page }) => {
  await openExport(page, "client alice\n");
  await exec(page, "repeat 100 alice> create -s /n");
  await press(page, "The whole run, moving: SVG");
  await expect(page.locator(".sheet [role=status]")).toContainText("at most 5 minutes", { timeout: 60_000 });
});
