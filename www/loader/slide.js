// A reveal.js slide does not scroll, so its figures give up the height that it has too much of.

/** @param {HTMLElement} slide */
function fit(slide) {
  slide.style.removeProperty("--zooscope-excess");
  const excess = slide.offsetHeight - parseFloat(getComputedStyle(slide).getPropertyValue("--slide-height"));
  if (excess > 0) slide.style.setProperty("--zooscope-excess", `${excess}px`);
}

// Not at once: a change of size from within the observer is reported as an error.
const sizes = new ResizeObserver((entries) => {
  for (const { target } of entries) requestAnimationFrame(() => fit(/** @type {HTMLElement} */ (target)));
});

/** @param {Element} figure */
export function fitSlide(figure) {
  const slide = figure.closest(".reveal section");
  if (slide) sizes.observe(slide);
}
