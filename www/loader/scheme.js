/**
 * A page is dark if its text is lighter than what is behind it, however it came by its theme.
 * @param {HTMLElement} probe It inherits the page's text colour, and has no background.
 */
export function isOnDarkPage(probe) {
  /** The lightness and opacity of a colour in any notation. */
  const measure = (/** @type {string} */ colour) => {
    probe.style.outlineColor = `color-mix(in oklab, ${colour}, ${colour})`;
    const [channels, alpha = "1"] = getComputedStyle(probe).outlineColor.slice("oklab(".length).split("/");
    return [parseFloat(channels), parseFloat(alpha)];
  };
  /** @type {(element: Element | undefined) => number} */
  const behind = (element) => {
    const [lightness, alpha] = measure(element ? getComputedStyle(element).backgroundColor : "Canvas");
    return element && alpha < 0.5 ? behind(element.parentElement ?? /** @type {ShadowRoot} */ (element.getRootNode()).host) : lightness;
  };
  const [text] = measure("currentcolor");
  // What is behind may be a picture, or no ancestor at all, as on a slide. Text that is clearly light or dark settles it.
  return text > 0.8 || (text > 0.45 && text > behind(probe));
}
