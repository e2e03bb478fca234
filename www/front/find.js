/**
 * An element that the page is known to have.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {ParentNode} parent
 * @param {Tag} tag
 */
export function find(parent, tag, rest = "") {
  const element = parent.querySelector(tag + rest);
  if (!element) throw new Error(`the page has no ${tag}${rest}`);
  return /** @type {HTMLElementTagNameMap[Tag]} */ (element);
}
