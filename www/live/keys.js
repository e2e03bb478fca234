/** @type {[string, RegExp][]} The keys that the browser itself gives to each kind of control. The first that fits counts. */
const USED = [
  ["[type=range]", /^(Arrow|Home|End)/],
  ["button, a, [type=checkbox], [type=file]", /^( |Enter)$/],
  ["select", /^(Arrow|Home|End|Enter| )/],
  ["input, textarea", /^(?!Escape|Tab)/],
  // A panel that scrolls.
  ['[tabindex="0"]', /^Arrow/],
];

/**
 * Slides and books turn their pages on keys, and cannot tell that the focus is on a control in here.
 * So a key that the control uses goes no further, and every other key is the page's.
 * @param {KeyboardEvent} event
 */
export function keepUsedKey(event) {
  const used = USED.find(([control]) => /** @type {Element} */ (event.target).matches(control))?.[1];
  if (used?.test(event.key) && !event.altKey && !event.ctrlKey && !event.metaKey) event.stopPropagation();
}
