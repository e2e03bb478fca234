// The entry of each wasm build. It has the script that only a live figure needs, so that a page of posters does not pay for it.
import { Scope, onPanic } from "wasm-bindings";
import { languageOf } from "../loader/language.js";
import { keepUsedKey } from "./keys.js";
import { trackListeners } from "./listeners.js";
import { explainRefusal, refuseIfCutShort } from "./markup.js";
import { showPanic } from "./panic.js";

export { default, run } from "wasm-bindings";

/** @type {Set<Element>} The mounts that this build draws in. */
const mounts = new Set();

/** @type {Build["open"]} */
export function open(element, mount, text, home) {
  const shadow = /** @type {ShadowRoot} */ (element.shadowRoot);
  const [isInline, sheets] = [!element.hasAttribute("src"), [...shadow.adoptedStyleSheets]];
  if (isInline) refuseIfCutShort(element);
  mounts.add(mount);
  // The module is then of no more use, to any element.
  onPanic((...details) => mounts.forEach((mount) => showPanic(mount, ...details)));
  const freeListeners = trackListeners(mount);
  mount.replaceChildren();
  /** @type {Scope} */
  let scope;
  try {
    scope = new Scope(shadow, mount, text, languageOf(element), home);
  } catch (error) {
    mounts.delete(mount);
    if (isInline) explainRefusal(element, /** @type {Error} */ (error), text);
    throw error;
  } finally {
    shadow.adoptedStyleSheets = [...new Set([...sheets, ...shadow.adoptedStyleSheets])];
  }
  shadow.addEventListener("keydown", /** @type {EventListener} */ (keepUsedKey));

  const destroy = () => {
    scope.destroy();
    freeListeners();
  };
  const close = () => {
    mounts.delete(mount);
    // A listener may remove the element while the scope is still in the call that it listens to.
    scope.setVisible(false);
    if (mount.firstChild) return queueMicrotask(destroy);
    // When Yew is busy it destroys before it creates, and what it then draws would stay for good.
    new MutationObserver((_, observer) => (observer.disconnect(), destroy())).observe(mount, { childList: true });
  };
  return Object.assign(scope, { close });
}
