// The reader's language and theme, as attributes of <html>. The app remembers them under the same keys.
const root = document.documentElement;
const darkness = matchMedia("(prefers-color-scheme: dark)");

/** @param {string} name */
function remembered(name) {
  try {
    return localStorage.getItem(`zooscope.${name}`);
  } catch {
    return null;
  }
}

/** @type {(name: string, value: string) => void} */
function prefer(name, value) {
  root.setAttribute(name, value);
  try {
    localStorage.setItem(`zooscope.${name}`, value);
  } catch {
    // In private mode the choice lasts as long as the page.
  }
}

/** @returns {"en" | "zh"} */
export const language = () => (/^zh\b/i.test(root.lang) ? "zh" : "en");

const isDark = () => (root.getAttribute("theme") ?? (darkness.matches ? "dark" : "light")) === "dark";

/**
 * Calls back now, and whenever the language or the theme changes.
 * @param {() => void} follow
 */
export function followPreferences(follow) {
  new MutationObserver(follow).observe(root, { attributeFilter: ["lang", "theme"] });
  darkness.addEventListener("change", follow);
  follow();
}

/** Call it before the body is drawn, so that the page never shows in the wrong language or colours. */
export function recallPreferences() {
  const theme = remembered("theme");
  if (theme) root.setAttribute("theme", theme);
  root.lang = remembered("lang") ?? navigator.languages.find((tag) => /^(en|zh)\b/i.test(tag)) ?? "en";
}

/** Makes the header's two switches work. */
export function connectSwitches() {
  const [words, colours] = document.querySelectorAll(".masthead button");
  words.addEventListener("click", () => prefer("lang", language() === "zh" ? "en" : "zh-CN"));
  colours.addEventListener("click", () => prefer("theme", isDark() ? "light" : "dark"));
  followPreferences(() => (colours.ariaPressed = String(isDark())));
}
