// What takes a figure's place after a bug in Zooscope: its scenario, for a report.
import { create } from "../loader/dom.js";

/** @type {(mount: Element, ...details: Parameters<PanicListener>) => void} */
export function showPanic(mount, cause, scenario, notice, save, restart) {
  if (!mount.isConnected) return;
  const { host } = /** @type {ShadowRoot} */ (mount.getRootNode());
  const text = host.hasAttribute("app") ? scenario : host.textContent.trim() || scenario;
  mount.replaceWith(
    create(
      "div",
      { className: "panel panic", role: "alert" },
      create("p", {}, notice),
      create("textarea", { value: text, readOnly: true, rows: 10, ariaLabel: save }),
      create("a", { download: "bug.zk", href: URL.createObjectURL(new Blob([text])) }, save),
      create("a", { href: location.pathname + location.search }, restart),
      create("pre", {}, cause),
    ),
  );
}
