// Turns each code block that is marked `zooscope` into a figure.

/** How a code block is marked by CommonMark, Sphinx, MkDocs and reveal.js. */
const FENCES = ".language-zooscope, .highlight-zooscope, .highlight.zooscope, pre.zooscope, pre > code.zooscope";

/** The classes that make a block look like code. Any other is the author's, as `fragment` is on a slide. */
const CODE_CLASS = /zooscope|highlight$|hljs|code/;

export function convertFences() {
  // Docusaurus is yet to compare the page with what it rendered.
  if (document.documentElement.dataset.hasHydrated === "false") return;
  for (const marked of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(FENCES))) {
    const block = marked.closest("pre") ?? marked;
    // Line numbers may have a <pre> of their own, before the code's.
    const pre = marked.closest("pre") ?? [...marked.querySelectorAll("pre")].at(-1);
    const isUnfinished = document.readyState === "loading" && !block.nextSibling;
    if (!pre || !marked.isConnected || isUnfinished) continue;
    pre.querySelectorAll(".linenos").forEach((number) => number.remove());
    pre.querySelectorAll("br").forEach((lineBreak) => lineBreak.replaceWith("\n"));
    const figure = document.createElement("zoo-scope");
    figure.textContent = `\n${(pre.querySelector("code") ?? pre).textContent}`;
    for (const part of [pre, block, marked]) {
      for (const name of part.classList) if (!CODE_CLASS.test(name)) figure.classList.add(name);
      for (const { name, value } of part.attributes) {
        if (/^(id$|data-)/.test(name)) figure.setAttribute(name.replace(/^data-(poster|panels|detail|theme)$/, "$1"), value);
      }
    }
    for (const name of ["autoplay", "loop"]) figure.toggleAttribute(name, figure.classList.contains(name));
    // The block stays, as a bare wrapper: React crashes if a node that it means to remove is gone.
    for (const name of block.getAttributeNames()) block.removeAttribute(name);
    block.style.cssText = "all: unset; display: block";
    block.replaceChildren(figure);
  }
}
