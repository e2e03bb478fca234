// Fetches and compiles each wasm build, once a page.

export const bundled = globalThis.ZooscopeBuilds;

const script = document.currentScript instanceof HTMLScriptElement ? document.currentScript.src : "";

/** The address of dist/. Only the script's folder counts: mdBook adds a hash to its name. */
export const home = bundled?.home ?? (script || document.baseURI).replace(/[^/?#]*([?#].*)?$/, "");

/** @type {Partial<Record<BuildName, Promise<Build>>>} */
const builds = {};
let failures = 0;

/** @param {BuildName} name */
export const load = (name) => (builds[name] ??= compile(name));

/** Either build has the simulator. */
export const loadAny = () => builds.app ?? load("figure");

/** @param {BuildName} name */
async function compile(name) {
  // A browser may remember a failed import for the life of the page, so each retry has an address of its own.
  const address = `${home}zooscope-${name}.js${failures ? `?${failures}` : ""}`;
  try {
    /** @type {Build} */
    const build = await (bundled ? bundled.load(name) : import(address));
    if (!bundled) await build.default();
    return build;
  } catch (error) {
    failures++;
    delete builds[name];
    throw error;
  }
}
