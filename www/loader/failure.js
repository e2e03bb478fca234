// What stands in a figure's place when it cannot be shown, and why.
import { home } from "./builds.js";
import { create } from "./dom.js";
import { inLanguage } from "./language.js";

// @ stands for an address.
const FILE = [
  "a page opened from a file cannot load this figure. Serve its folder (python3 -m http.server), or use the single-file build.",
  "直接从文件打开的页面无法加载此图。请用服务器提供该目录（python3 -m http.server），或改用单文件版本。",
];
const POLICY = [
  "this page's Content Security Policy blocks WebAssembly. Add 'wasm-unsafe-eval' to its script-src.",
  "此页面的内容安全策略（CSP）禁止了 WebAssembly。请在 script-src 中加入 'wasm-unsafe-eval'。",
];
const BROWSER = [
  "WebAssembly is turned off in this browser. Turn it on, or use another browser.",
  "此浏览器已禁用 WebAssembly。请启用它，或换用其他浏览器。",
];
const NO_BUILD = [
  "cannot load @.js or @_bg.wasm. Put both beside the script, where the page's Content Security Policy allows them.",
  "无法加载 @.js 或 @_bg.wasm。请把这两个文件放在脚本旁边，并确认页面的内容安全策略允许加载。",
];
const NO_SRC = ["cannot load @. Check the address, and that the file is UTF-8 text.", "无法加载 @。请检查地址，并确认文件是 UTF-8 文本。"];
const CORS = [
  "\nA server of another origin must allow CORS: Access-Control-Allow-Origin: *",
  "\n不同源的服务器必须允许 CORS：Access-Control-Allow-Origin: *",
];

/** @type {(element: Element, words: string[], address: string, cause: unknown) => Error} */
function cannotLoad(element, words, address, cause) {
  // A browser does not say whether CORS was the cause.
  const isForeign = /^(https?:)?\/\//i.test(address) && !address.includes(`//${location.host}/`);
  const advice = inLanguage(element, location.protocol === "file:" && !isForeign ? FILE : words).split("@").join(address);
  return new Error(advice + (isForeign ? inLanguage(element, CORS) : ""), { cause });
}

/** @type {(element: Element, src: string, cause: unknown) => Error} */
export const noSource = (element, src, cause) => cannotLoad(element, NO_SRC, src, cause);

/** @type {(element: Element, name: BuildName, cause: unknown) => Error} */
export function noBuild(element, name, cause) {
  const refusal = !window.WebAssembly ? BROWSER : /Content.Security|\bCSP\b|unsafe-eval/i.test(`${cause}`) && POLICY;
  return refusal ? new Error(inLanguage(element, refusal), { cause }) : cannotLoad(element, NO_BUILD, `${home}zooscope-${name}`, cause);
}

/**
 * @param {Element} element
 * @param {Error & { line?: number }} error
 * @param {string} text The scenario.
 * @param {() => void} [retry]
 */
export function failureNotice(element, error, text, retry) {
  const detail = error.line ? `${error.line} | ${text.split("\n")[error.line - 1] ?? ""}` : error.cause;
  return [
    create("div", { className: "reason", role: "alert" }, `Zooscope: ${error.message}`, detail ? create("pre", {}, `${detail}`) : ""),
    retry ? create("button", { className: "pill", onclick: retry }, inLanguage(element, ["Try again", "重试"])) : "",
    create("pre", {}, text),
  ];
}
