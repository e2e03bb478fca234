/**
 * Tells the loader where its builds come from. Call it before the loader runs.
 * @param {(name: "figure" | "app") => Promise<Build>} load
 */
export function provide(load) {
  Object.assign(globalThis, {
    ZooscopeBuilds: {
      load,
      // No sandbox is served beside a bundle, so there is a link only if the page names one.
      get home() {
        const address = document.querySelector('meta[name="zooscope-sandbox"]')?.getAttribute("content");
        return address ? new URL(address, document.baseURI).href : "";
      },
    },
  });
}
