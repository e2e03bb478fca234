// In this order: the loader looks for its builds as it starts.
import { loadBuild } from "./bundled.js";
import "./loader.js";

/** @type {typeof import("./index.js").load} */
export async function load() {
  return { run: (await loadBuild("figure")).run };
}
