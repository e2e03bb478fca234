// Shows the shared link in the address as a figure. The figure build cannot inflate, so this follows web/src/link.rs.
(() => {
  "use strict";
  const VERSION = 1;
  const MAX_BYTES = 1 << 20;
  const PROBLEMS = {
    damaged: {
      en: "This link is damaged, perhaps cut short when it was copied. Ask for it again.",
      zh: "链接已损坏，可能是复制时被截断，请让对方重发。",
    },
    tooLarge: {
      en: "This link holds more than 1 MB of scenario, which is over the limit.",
      zh: "链接中的场景超过了 1 MB 的上限。",
    },
    newer: {
      en: "This link was made by a later version of Zooscope. Reload the page, or open it where it was made.",
      zh: "此链接由更新版本的 Zooscope 生成。请刷新页面，或到生成它的站点打开。",
    },
  };

  const options = new URLSearchParams(location.search);
  const theme = options.get("theme");
  const tag = options.get("lang") || navigator.languages.find((tag) => /^(en|zh)\b/i.test(tag)) || "en";
  const language = /^zh\b/i.test(tag) ? "zh" : "en";

  /**
   * @param {string} fragment
   * @returns {Promise<{ text: string, moment: string } | keyof typeof PROBLEMS>}
   */
  async function read(fragment) {
    // A link in a sentence picks up its punctuation.
    const [version, moment = "", packed = ""] = fragment.split(/[^\w.-]/)[0].split(".");
    if (!/^v\d+$/.test(version)) return "damaged";
    if (Number(version.slice(1)) > VERSION) return "newer";
    if (!/^\d+-\d+-\d+$/.test(moment)) return "damaged";
    try {
      const bytes = Uint8Array.from(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));
      const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).getReader();
      const decoder = new TextDecoder("utf-8", { fatal: true });
      let text = "";
      for (let size = 0; ; ) {
        const { done, value } = await reader.read();
        if (done) return { text: text + decoder.decode(), moment };
        size += value.length;
        if (size > MAX_BYTES) return "tooLarge";
        text += decoder.decode(value, { stream: true });
      }
    } catch {
      return "damaged";
    }
  }

  /** @param {{ text: string, moment: string }} link */
  function figure({ text, moment }) {
    const element = document.createElement("zoo-scope");
    element.textContent = text;
    element.dataset.moment = moment;
    for (const name of ["theme", "panels", "detail"]) {
      const value = options.get(name);
      if (value) element.setAttribute(name, value);
    }
    for (const name of ["autoplay", "loop"]) element.toggleAttribute(name, !/^(0|false|no|off)$/i.test(options.get(name) ?? "0"));
    return element;
  }

  /** @param {keyof typeof PROBLEMS} problem */
  function notice(problem) {
    const element = document.createElement("main");
    element.append(Object.assign(document.createElement("p"), { role: "alert", textContent: PROBLEMS[problem][language] }));
    return element;
  }

  async function show() {
    const { hash } = location;
    const link = await read(hash.slice(1));
    if (hash === location.hash) document.body.replaceChildren(typeof link === "string" ? notice(link) : figure(link));
  }

  document.documentElement.lang = language;
  if (theme === "light" || theme === "dark") document.documentElement.style.colorScheme = theme;
  addEventListener("hashchange", show);
  show();
})();
