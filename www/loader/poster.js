// The picture that stands in for a figure until the reader wants it.
import { create } from "./dom.js";
import { inLanguage } from "./language.js";

/**
 * A press plays the figure. The focus, or a picture that cannot be shown, only loads it.
 * @param {import("./element.js").ZooScope} element
 * @param {string} src
 */
export function poster(element, src) {
  const [load, play] = [() => element.ready, () => element.play()];
  return create(
    "button",
    // The figure may have taken its place by the time that the mouse button is let go.
    { id: "poster", onfocus: load, onclick: play, onmousedown: (event) => event.button || play() },
    create("img", { loading: "lazy", src, alt: "", onerror: load }),
    create("span", { className: "pill" }, inLanguage(element, ["Play", "播放"])),
  );
}
