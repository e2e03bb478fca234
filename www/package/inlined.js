// The first half of zooscope-single.js. The loader is the second.
import * as figure from "./dist/zooscope-figure.js";
import { provide } from "./hook.js";

/* global GZIPPED_WASM */

async function loadFigure() {
  const gzipped = Uint8Array.from(atob(GZIPPED_WASM), (byte) => byte.charCodeAt(0));
  const wasm = new Blob([gzipped]).stream().pipeThrough(new DecompressionStream("gzip"));
  await figure.default({ module_or_path: await new Response(wasm).arrayBuffer() });
  return figure;
}

provide(loadFigure, { hasApp: false });
