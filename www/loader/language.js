/** @param {Element} element */
export const languageOf = (element) => (element.closest("[lang]") ?? document.documentElement).getAttribute("lang") || navigator.language;

/** @type {(element: Element, words: string[]) => string} The words are in English and in Chinese. */
export const inLanguage = (element, words) => words[/^zh\b/i.test(languageOf(element)) ? 1 : 0];
