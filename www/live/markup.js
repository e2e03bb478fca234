// What Markdown or a minifier may have done to the text inside an element.
import { create } from "../loader/dom.js";
import { inLanguage } from "../loader/language.js";

const JOINED = [
  "If a tool has joined the scenario's lines into one, put them in a <pre> inside the element.",
  "如果场景的多行被工具合并成了一行，请在元素内用 <pre> 包住它们。",
];
const BLANK_LINE = [
  "Markdown ends the element at a blank line. Remove the blank lines, or use a code block.",
  "Markdown 在空行处结束了此元素。请删除空行，或改用代码块。",
];

/**
 * Where Markdown has put the element in a paragraph, a blank line closes both. The real end tag is then dropped from a later
 * paragraph, which is left empty or ends in a line break, or it is shown as code.
 * @param {Element} element
 */
export function refuseIfCutShort(element) {
  /** @type {Element | null} */
  let block = element.parentElement;
  if (!block?.matches("p") || element.nextSibling || /\n\s*$/.test(element.textContent)) return;
  while ((block = block.nextElementSibling) && !block.querySelector("zoo-scope")) {
    const ending = block.matches("p") ? /^(\S[^]*\n *)?$/ : /^(?![^]*<zoo-scope)[^]*<\/zoo-scope>/;
    if (ending.test(block.textContent) && !block.querySelector("img, svg")) throw new Error(inLanguage(element, BLANK_LINE));
  }
}

/** @type {(element: Element, error: Error, text: string) => void} */
export function explainRefusal(element, error, text) {
  if (!("line" in error)) return;
  if (element.querySelector(":scope > p")) {
    error.message += `\n${inLanguage(element, BLANK_LINE)}`;
    // Its end tag was lost inside a paragraph, so the rest of the page is in here.
    element.shadowRoot?.append(create("slot", {}));
  } else if (!text.trim().includes("\n")) {
    error.message += `\n${inLanguage(element, JOINED)}`;
  }
}
