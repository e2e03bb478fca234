import { readFile } from "node:fs/promises";

/** @type {Promise<import("./index.js").Simulator> | undefined} */
let loading;

/** @type {typeof import("./index.js").load} */
export function load() {
  return (loading ??= import("./dist/zooscope-figure.js").then(async (build) => {
    // Node's fetch does not read files.
    await build.default({ module_or_path: await readFile(new URL("./dist/zooscope-figure_bg.wasm", import.meta.url)) });
    return { run: build.run };
  }));
}
