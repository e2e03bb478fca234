// The last step of `cargo xtask dist`: minifies the loader, makes the single file, and lays out the npm package.
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build, transform } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));
const dist = path.join(root, "dist");
const sources = path.join(root, "www/package");
const npm = path.resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "npm");

const PACKAGED = ["README.md", "browser.js", "bundled.js", "hook.js", "node.js", "index.d.ts", "react.d.ts", "view.d.ts"];
const MINIFIED = /** @type {const} */ ({ minify: true, target: "es2022" });

/** The figure build with its wasm inside, as a classic script. */
async function inlinedFigure() {
  const wasm = gzipSync(readFileSync(path.join(dist, "zooscope-figure_bg.wasm")), { level: 9 });
  const { outputFiles } = await build({
    ...MINIFIED,
    entryPoints: [path.join(sources, "inlined.js")],
    bundle: true,
    format: "iife",
    write: false,
    // A classic script has no import.meta, and the glue reads it only when it is given no wasm.
    define: { GZIPPED_WASM: JSON.stringify(wasm.toString("base64")), "import.meta.url": "undefined" },
    plugins: [
      {
        name: "dist",
        setup: (bundler) => bundler.onResolve({ filter: /^\.\/dist\// }, (file) => ({ path: path.join(root, file.path) })),
      },
    ],
  });
  return outputFiles[0].text;
}

/** @param {string} loader */
function writePackage(loader) {
  const version = readFileSync(path.join(root, "Cargo.toml"), "utf8").match(/^\[workspace\.package\][^]*?^version = "(.+)"/m)?.[1];
  if (!version) throw new Error("Cargo.toml has no version under [workspace.package]");
  const { name, ...manifest } = JSON.parse(readFileSync(path.join(sources, "package.json"), "utf8"));

  rmSync(npm, { recursive: true, force: true });
  cpSync(dist, path.join(npm, "dist"), { recursive: true });
  for (const file of PACKAGED) cpSync(path.join(sources, file), path.join(npm, file));
  for (const file of ["LICENSE-MIT", "LICENSE-APACHE"]) cpSync(path.join(root, file), path.join(npm, file));
  writeFileSync(path.join(npm, "package.json"), JSON.stringify({ name, version, ...manifest }, null, 2) + "\n");
  // Bundlers warn of the loader's import by address, which a bundle never reaches.
  writeFileSync(path.join(npm, "loader.js"), loader.replace(/\bimport\(/g, "$&/* @vite-ignore */ /* webpackIgnore: true */ "));
}

const { code: loader } = await transform(readFileSync(path.join(root, "www/zooscope.js"), "utf8"), MINIFIED);
writeFileSync(path.join(dist, "zooscope.js"), loader);
writeFileSync(path.join(dist, "zooscope-single.js"), (await inlinedFigure()) + loader);
writePackage(loader);
