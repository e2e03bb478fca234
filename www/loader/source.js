// What an element is to show: its text, its `src`, or a lesson.

/**
 * web/src/app/route.rs tells a lesson in the same way.
 * @param {Element} element
 */
export const isLesson = (element) => element.hasAttribute("lesson") || /^[^?#]*\.md([?#]|$)/i.test(element.getAttribute("src") ?? "");

/** @type {(element: Element) => BuildName} */
export const buildOf = (element) => (element.hasAttribute("app") || isLesson(element) ? "app" : "figure");

/**
 * Drops the indentation that the scenario has from its place in the page. Line 1 is the one after the tag.
 * @param {Element} element
 */
export const textOf = (element) => element.textContent.replace(/^[ \t]+/gm, "").replace(/^\r?\n/, "").trimEnd() + "\n";

/**
 * The class in loader.css that has room for what the figure will show.
 * @param {Element} element
 * @param {string} text
 */
export function shapeOf(element, text) {
  const panels = element.getAttribute("panels");
  if (isLesson(element)) return "tall";
  if (panels === null) return element.hasAttribute("src") || /^[^\s#>]+>/m.test(text) ? "panels" : "";
  return /sequence/i.test(panels) ? "with-diagram" : /\w/.test(panels.replace(/stage/gi, "")) ? "panels" : "";
}

/** @param {string} src */
export async function fetchText(src) {
  const response = await fetch(src);
  if (!response.ok) throw new Error(`${response.status} ${response.statusText}`);
  return new TextDecoder("utf-8", { fatal: true }).decode(await response.arrayBuffer());
}

/**
 * Holds the text back until the page is read: the parser connects an element before it has seen all that is inside.
 * @param {string} text
 */
export async function parsed(text) {
  if (document.readyState === "loading") await new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));
  return text;
}
