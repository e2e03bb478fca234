import { provide } from "./hook.js";

/**
 * Each build finds its wasm by `new URL(…, import.meta.url)`, which bundlers follow.
 * @param {"figure" | "app"} name
 */
export async function loadBuild(name) {
  const build = await (name === "app" ? import("./dist/zooscope-app.js") : import("./dist/zooscope-figure.js"));
  await build.default();
  return build;
}

provide(loadBuild, { hasApp: true });
