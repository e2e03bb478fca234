// What xtask/bundle.js puts beside these sources. Not part of the package.

declare module "*/zooscope-figure.js" {
  export default function init(options?: { module_or_path: ArrayBuffer | Uint8Array }): Promise<unknown>;
  export const { open, run }: Build;
}

declare module "*/zooscope-app.js" {
  export default function init(): Promise<unknown>;
  export const { open, run }: Build;
}

declare module "*/loader.js";

/** The figure's wasm, in base64. */
declare const GZIPPED_WASM: string;
