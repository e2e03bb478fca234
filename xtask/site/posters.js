// The front page's first picture, which shows until the figure has loaded.
import { execFileSync } from "node:child_process";

/**
 * Draws the opening of the page's first figure, in each of its sizes and in each language.
 * @param {string} html
 * @param {string} cli
 */
export function posters(html, cli) {
  const [, sizes, input] = html.match(/<zoo-scope [^>]*data-bare="(.+?)"[^>]*>([^<]+)</) ?? [];
  if (!input) throw new Error("index.html has no figure with data-bare");
  const draw = (/** @type {string} */ size, /** @type {number} */ index) =>
    ["en", "zh"].map((language) => {
      const [width, height] = size.split("x");
      const options = ["--at", "start", "--width", width, "--height", height, "--lang", language];
      const file = execFileSync(cli, ["render", "-", ...options], { input, encoding: "utf8" });
      // Without the file's own colours and caption, it follows the page's theme.
      const drawing = file.match(/<g class="stage">[^]*<\/g>/)?.[0];
      if (!drawing) throw new Error("`zooscope render` drew no stage");
      return `<svg class="${index ? "tall" : "wide"} ${language}" viewBox="0 0 ${width} ${height}">${drawing}</svg>`;
    });
  return sizes.split(" ").flatMap(draw).join("");
}
