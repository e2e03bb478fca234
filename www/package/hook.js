const NO_APP = [
  "zooscope-single.js shows figures only. For `app` or a lesson, serve dist/ and use its zooscope.js.",
  "zooscope-single.js 只能显示图。`app` 和课程需要用服务器提供 dist/ 目录，并改用其中的 zooscope.js。",
];
const NO_LESSONS = [
  'a bundle has no lessons. Serve a copy of dist/, and name its folder in <meta name="zooscope-sandbox" content="…">.',
  '打包版本不含课程。请用服务器提供一份 dist/，并在 <meta name="zooscope-sandbox" content="…"> 中写明它的目录。',
];

/** No sandbox is served beside a bundle, so there is one only if the page names it. */
function home() {
  const address = document.querySelector('meta[name="zooscope-sandbox"]')?.getAttribute("content");
  return address ? new URL(address, document.baseURI).href : "";
}

/**
 * Tells the loader where its builds come from. Call it before the loader runs.
 * @param {(name: "figure" | "app") => Promise<Build>} load
 * @param {{ hasApp: boolean }} options
 */
export function provide(load, { hasApp }) {
  Object.assign(globalThis, {
    ZooscopeBuilds: {
      load,
      get home() {
        return home();
      },
      /** @type {(name: BuildName, element: Element) => string[] | undefined} */
      lacks(name, element) {
        if (name === "app" && !hasApp) return NO_APP;
        return element.hasAttribute("lesson") && !home() ? NO_LESSONS : undefined;
      },
    },
  });
}
