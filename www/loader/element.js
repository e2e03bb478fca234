// The element: when it loads its figure, and how it passes the page's calls and changes on to it.
import { bundled, home, load } from "./builds.js";
import { create } from "./dom.js";
import { failureNotice, noBuild, noSource } from "./failure.js";
import { inLanguage, languageOf } from "./language.js";
import styles from "./loader.css";
import { poster } from "./poster.js";
import { isOnDarkPage } from "./scheme.js";
import { fitSlide } from "./slide.js";
import { buildOf, fetchText, isLesson, parsed, shapeOf, textOf } from "./source.js";

/** A change to any of these starts the figure afresh. */
const SOURCES = ["src", "lesson", "panels", "detail", "loop", "app"];

// A strict content security policy blocks <style>, but not this.
const sheet = new CSSStyleSheet();
sheet.replaceSync(styles);

/** @type {Set<ZooScope>} */
const connected = new Set();

/** @param {string} name */
function remembered(name) {
  try {
    return localStorage.getItem(`zooscope.${name}`);
  } catch {
    return null;
  }
}

export class ZooScope extends HTMLElement {
  static observedAttributes = [...SOURCES, "lang", "poster"];

  static {
    const changes = new MutationObserver(() => connected.forEach((element) => element.#follow()));
    changes.observe(document, { subtree: true, attributeFilter: ["lang", "hidden"] });
    addEventListener("online", this.#retry);
  }

  /** Figures share their build, so they fail together. */
  static #retry() {
    for (const element of connected) {
      if (element.#canRetry) element.#source = "";
      element.#update();
    }
  }

  #shadow = this.attachShadow({ mode: "open" });
  /** Inherits the page's text colour and visibility. Its transition tells of a change, whatever caused it. */
  #probe = create("i", { id: "probe", ontransitionend: () => this.#look() });
  #mount = create("div", {});
  /** @type {OpenScope | undefined} */
  #scope;
  /** The text and attributes that are being shown, or waiting to be. */
  #source = "";
  /** @type {object | undefined} Stands for the latest load, so that one that was overtaken can tell. */
  #attempt;
  #canRetry = false;
  /** By the reader or a script. */
  #isWanted = false;
  #isNear = false;
  #isOnScreen = false;
  /** @type {{ language?: string, visible?: boolean }} What the scope was last told. */
  #told = {};
  /** @type {{ resolve(): void, reject(error: unknown): void } | undefined} Only while `ready` is pending. */
  #settle;
  #ready = this.#promise();
  /** @type {((scope: Scope) => void)[]} The calls that were made before then. */
  #calls = [];

  #edits = new MutationObserver(() => this.#update());
  #approach = new IntersectionObserver(
    (entries) => {
      this.#isNear ||= entries.some((entry) => entry.isIntersecting);
      this.#update();
    },
    { rootMargin: "600px", scrollMargin: "600px" },
  );
  #sight = new IntersectionObserver((entries) => {
    this.#isOnScreen = entries.at(-1)?.isIntersecting ?? true;
    // No transition runs while an element is not displayed.
    this.#look();
  });

  constructor() {
    super();
    // A lesson tells when its files have come, and shows its own error.
    this.#shadow.addEventListener("lesson", (event) => {
      const cause = /** @type {CustomEvent<string | null>} */ (event).detail;
      this.#canRetry = Boolean(cause);
      if (this.#scope) this.#conclude(cause ? new Error(cause) : undefined);
    });
    // A long way to `mark start` takes many turns of the event loop.
    this.#shadow.addEventListener("opened", () => this.#scope && this.#settle && !isLesson(this) && this.#conclude());
  }

  /** Resolves once the other members can be used, and rejects if the scenario cannot be loaded. Reading it starts the load. */
  get ready() {
    this.#want();
    return this.#ready;
  }

  get transcript() {
    return this.#scope?.transcript ?? "";
  }

  get caption() {
    return this.#scope?.caption ?? "";
  }

  get view() {
    return this.#scope?.view;
  }

  play() {
    this.#call((scope) => scope.play());
  }

  pause() {
    this.#call((scope) => scope.pause());
  }

  step() {
    this.#call((scope) => scope.step());
  }

  back() {
    this.#call((scope) => scope.back());
  }

  /** @param {number | string} target A step's number, a mark's name, or "end". */
  seek(target) {
    this.#call((scope) => (typeof target === "number" ? scope.seekStep(target) : scope.seekMark(`${target}`)));
  }

  /**
   * @param {string} lines
   * @param {{ play?: boolean }} [options]
   */
  exec(lines, options) {
    this.#call((scope) => scope.exec(`${lines}`, Boolean(options?.play)));
  }

  /** @param {FocusOptions} [options] */
  focus(options) {
    /** @type {HTMLElement | null} */ (this.#shadow.querySelector("#poster, .controls .primary"))?.focus(options);
  }

  /** @param {string} name */
  attributeChangedCallback(name) {
    if (name === "poster" && !this.#attempt) this.#source = "";
    if (name !== "lang") return this.#update();
    // The app changes the attribute from within a call of its own.
    queueMicrotask(() => this.#follow());
    if (this.hasAttribute("data-page")) document.documentElement.lang = languageOf(this);
  }

  connectedCallback() {
    connected.add(this);
    if (this.hasAttribute("data-page")) {
      const theme = remembered("theme");
      if (theme) this.setAttribute("theme", theme);
      this.lang = remembered("lang") ?? navigator.languages.find((tag) => /^(en|zh)\b/i.test(tag)) ?? "en";
    }
    this.#edits.observe(this, { subtree: true, childList: true, characterData: true });
    this.#approach.observe(this);
    this.#sight.observe(this);
    fitSlide(this);
    this.#update();
  }

  disconnectedCallback() {
    connected.delete(this);
    for (const observer of [this.#edits, this.#approach, this.#sight]) observer.disconnect();
    this.#source = "";
    this.#stop();
  }

  #want() {
    this.#isWanted = true;
    this.#update();
  }

  /** @param {(scope: Scope) => void} call It waits for `ready`, and starts the load. */
  #call(call) {
    this.#want();
    if (this.#settle) this.#calls.push(call);
    else if (this.#scope) call(this.#scope);
    else throw new Error("<zoo-scope> has failed to load; its `ready` promise has the cause");
  }

  /** Starts afresh if the scenario has changed, and loads it if it is due. */
  #update() {
    if (!connected.has(this)) return;
    const [src, picture] = [this.getAttribute("src"), this.getAttribute("poster")];
    const text = src === null ? textOf(this) : "";
    const source = JSON.stringify([text, SOURCES.map((name) => this.getAttribute(name))]);
    if (source !== this.#source) {
      this.#source = source;
      this.#stop();
      this.#mount = create("div", { id: "mount", className: shapeOf(this, text) });
      if (picture && !this.#isWanted) this.#mount.append(poster(this, picture));
      this.#shadow.adoptedStyleSheets = [sheet];
      this.#shadow.replaceChildren(this.#probe, this.#mount);
    }
    const isDue = this.#isWanted || (!picture && (this.#isNear || this.hasAttribute("app")));
    // A lesson fetches its own files.
    if (isDue && !this.#attempt) this.#start(buildOf(this), isLesson(this) ? null : src, text);
  }

  /**
   * @param {BuildName} name
   * @param {string | null} src
   * @param {string} text
   */
  async #start(name, src, text) {
    const attempt = (this.#attempt = {});
    const lack = bundled?.lacks(name, this);
    // Not at once, so that the page has time to add its listeners.
    if (lack) return queueMicrotask(() => attempt === this.#attempt && this.#fail(new Error(inLanguage(this, lack)), ""));
    this.#mount.ariaBusy = "true";
    const [build, scenario] = await Promise.allSettled([load(name), src === null ? parsed(text) : fetchText(src)]);
    // Another look, as an edit may not have been reported yet.
    this.#update();
    if (attempt !== this.#attempt) return;
    this.#look();
    this.#mount.ariaBusy = null;
    if (scenario.status === "rejected") return this.#fail(noSource(this, `${src}`, scenario.reason), "", true);
    if (build.status === "rejected") return this.#fail(noBuild(this, name, build.reason), scenario.value, true);
    // The poster hands on the focus, once Yew has drawn.
    if (this.#shadow.activeElement) requestAnimationFrame(() => this.focus({ preventScroll: true }));
    try {
      this.#told = { language: languageOf(this) };
      const scope = (this.#scope = build.value.open(this, this.#mount, scenario.value, home));
      this.#follow();
      if (this.matches("[autoplay], [app]")) scope.autoplay();
    } catch (error) {
      return this.#fail(/** @type {Error} */ (error), scenario.value);
    }
    if (!isLesson(this) && !this.#scope?.isOpening) this.#conclude();
  }

  #stop() {
    this.#scope?.close();
    this.#scope = this.#attempt = undefined;
    this.#canRetry = false;
    if (!this.#settle) this.#ready = this.#promise();
  }

  /** Tells the scope what has changed around it. */
  #follow() {
    const [told, language] = [this.#told, languageOf(this)];
    // reveal.js keeps the next slides in the viewport, marked as hidden, and a fragment invisible until its turn.
    const isHidden = this.closest("[hidden]") || getComputedStyle(this).visibility === "hidden";
    // It would go on taking the deck's keys.
    if (isHidden) /** @type {HTMLElement | null} */ (this.#shadow.activeElement)?.blur();
    const visible = this.#isOnScreen && !isHidden;
    this.#told = { language, visible };
    if (language !== told.language) this.#scope?.setLanguage(language);
    if (visible !== told.visible) this.#scope?.setVisible(visible);
  }

  #look() {
    this.#follow();
    this.#probe.classList.toggle("dark", isOnDarkPage(this.#probe));
  }

  /**
   * @param {Error} error
   * @param {string} text
   */
  #fail(error, text, canRetry = false) {
    this.#canRetry = canRetry;
    this.#mount.classList.add("failed");
    this.#mount.replaceChildren(...failureNotice(this, error, text, canRetry ? ZooScope.#retry : undefined));
    this.#conclude(error);
  }

  /**
   * Settles `ready`, and makes the calls that have waited for it.
   * @param {Error} [error]
   */
  #conclude(error) {
    if (!this.#settle) this.#ready = this.#promise();
    const [settle, calls] = [this.#settle, this.#calls.splice(0)];
    this.#settle = undefined;
    if (error) return settle?.reject(error), this.#report(error);
    settle?.resolve();
    for (const call of calls) {
      try {
        this.#call(call);
      } catch (refusal) {
        this.#report(refusal);
      }
    }
  }

  /** @param {unknown} error */
  #report(error) {
    this.dispatchEvent(new CustomEvent("error", { detail: error }));
  }

  /** @returns {Promise<void>} */
  #promise() {
    /** @type {Promise<void>} */
    const promise = new Promise((resolve, reject) => (this.#settle = { resolve, reject }));
    // The element shows the error itself, so a page need not handle it.
    promise.catch(() => {});
    return promise;
  }
}
