/**
 * Yew never frees the listeners on its root, and they hold on to the whole element. This notes them as they are added.
 * @param {HTMLElement} mount
 * @returns {() => void} Frees them.
 */
export function trackListeners(mount) {
  const [add, controller] = [mount.addEventListener.bind(mount), new AbortController()];
  const { signal } = controller;
  /** @type {(type: string, listener: RustClosure, options: object) => void} */
  const addEventListener = (type, listener, options) => {
    add(type, listener, { ...options, signal });
    signal.addEventListener("abort", () => listener._wbg_cb_unref?.(), { once: true });
  };
  Object.assign(mount, { addEventListener });
  return () => controller.abort();
}
