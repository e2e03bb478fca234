// Writes the front page and the manual into dist/, and gives every page its link preview. The argument is the command line's path.
import { cpSync, readdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { build } from "esbuild";
import { writeManual } from "./manual.js";
import { dist, masthead, read, root, withPreview } from "./page.js";
import { posters } from "./posters.js";

/** @type {import("esbuild").Plugin} The element's colours, for the page around it. */
const pageTheme = {
  name: "theme",
  setup(bundler) {
    const contents = read("draw/src/theme.css").replace(/:host(?:\((.+?)\))?/g, ":root$1");
    bundler.onLoad({ filter: /theme\.css$/ }, () => ({ contents, loader: "css" }));
  },
};

await build({
  absWorkingDir: root,
  entryPoints: [
    { in: "www/front/main.js", out: "front/page" },
    { in: "www/front/front.css", out: "front/page" },
    { in: "www/site/manual.js", out: "manual/page" },
    { in: "www/site/manual.css", out: "manual/page" },
  ],
  outdir: dist,
  bundle: true,
  minify: true,
  target: "es2022",
  plugins: [pageTheme],
});
cpSync(path.join(root, "www/front/scenarios"), path.join(dist, "front"), { recursive: true });

const front = read("index.html");
const whole = front.replace("<!-- masthead -->", () => masthead("")).replace("<!-- posters -->", () => posters(front, process.argv[2]));
writeFileSync(path.join(dist, "index.html"), withPreview(whole, "index.html"));
writeManual();

const examples = readdirSync(path.join(root, "www/examples")).filter((name) => name.endsWith(".html"));
for (const page of ["embed.html", ...examples.map((name) => `examples/${name}`)]) {
  writeFileSync(path.join(dist, page), withPreview(read(`www/${page}`), page));
}
