// Defines <zoo-scope> and window.Zooscope. A classic script, so that one tag is enough on any page.
(() => {
  "use strict";
  if (typeof window === "undefined" || !window.customElements || customElements.get("zoo-scope")) return;

  const bundled = globalThis.ZooscopeBuilds;
  const script = document.currentScript instanceof HTMLScriptElement ? document.currentScript.src : "";
  // Only the script's folder counts: mdBook adds a hash to its name.
  const home = bundled?.home ?? (script || document.baseURI).replace(/[^/?#]*([?#].*)?$/, "");

  /** How a code block is marked by CommonMark, Sphinx, MkDocs and reveal.js. */
  const FENCES = ".language-zooscope, .highlight-zooscope, .highlight.zooscope, pre.zooscope, pre > code.zooscope";

  // A strict content security policy blocks <style>, but not this.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`
    :host { display: block; container-type: inline-size; }
    :host([hidden]) { display: none; }
    :host(:not([app])) { margin: 16px 0; }
    #mount { height: var(--zooscope-height, 550px); box-sizing: border-box; text-align: start; text-shadow: none; }
    #mount.panels { height: var(--zooscope-height, 700px); }
    #mount.tall { height: var(--zooscope-height, 860px); }
    @container (width < 700px) {
      #mount.tall { height: var(--zooscope-height, auto); min-height: var(--zooscope-height, 860px); }
    }
    @container (width < 560px) {
      #mount { height: var(--zooscope-height, 740px); }
      #mount.panels { height: var(--zooscope-height, 890px); }
    }
    :host([app]) #mount { height: 100%; }
    :host(:not([app])) #mount:empty, #mount.failed { border: 1px solid #8884; border-radius: 12px; }
    #mount.failed { overflow: auto; padding: 12px 16px; font: 15px/1.45 system-ui, sans-serif; }
    .reason { border-left: 3px solid #e5484d; padding-left: 12px; overflow-wrap: anywhere; white-space: pre-line; }
    .failed pre { margin: 12px 0; font: 13px/1.5 ui-monospace, monospace; white-space: pre-wrap; }
    .panic { color: var(--text); }
    :host(:not([theme], [data-page])) { color-scheme: inherit; }
    :host(:not([theme], [data-page])) #mount { color-scheme: light; }
    :host(:not([theme], [data-page])) .dark + #mount { color-scheme: dark; }
    #probe { display: block; transition: color 1ms !important; outline-color: color-mix(in oklab, currentcolor, currentcolor); }
  `);

  /** Why a figure cannot start and what to do about it, in English and in Chinese. */
  const ADVICE = {
    file: [
      "a page opened from a file cannot load this figure. Serve its folder (python3 -m http.server), or use the single-file build.",
      "直接从文件打开的页面无法加载此图。请用服务器提供该目录（python3 -m http.server），或改用单文件版本。",
    ],
    policy: [
      "this page's Content Security Policy blocks WebAssembly. Add 'wasm-unsafe-eval' to its script-src.",
      "此页面的内容安全策略（CSP）禁止了 WebAssembly。请在 script-src 中加入 'wasm-unsafe-eval'。",
    ],
    browser: [
      "WebAssembly is turned off in this browser. Turn it on, or use another browser.",
      "此浏览器已禁用 WebAssembly。请启用它，或换用其他浏览器。",
    ],
    missing: [
      "cannot load @.js or @_bg.wasm. Put both beside the script, where the page's Content Security Policy allows them.",
      "无法加载 @.js 或 @_bg.wasm。请把这两个文件放在脚本旁边，并确认页面的内容安全策略允许加载。",
    ],
    src: ["cannot load @. Check the address, and that the file is UTF-8 text.", "无法加载 @。请检查地址，并确认文件是 UTF-8 文本。"],
    joined: [
      "If a tool has joined the scenario's lines into one, put them in a <pre> inside the element.",
      "如果场景的多行被工具合并成了一行，请在元素内用 <pre> 包住它们。",
    ],
  };

  /** @type {Set<ZooScope>} */
  const connected = new Set();

  /** @type {Map<BuildName, Promise<Build>>} */
  const builds = new Map();

  /** @param {Element} element */
  const isLesson = (element) => element.matches('[lesson], [src$=".md"]');

  /** @type {(element: Element) => BuildName} */
  const buildOf = (element) => (element.hasAttribute("app") || isLesson(element) ? "app" : "figure");

  /**
   * Fetches and compiles a build, once a page.
   * @param {BuildName} name
   */
  function load(name) {
    const loading = builds.get(name) ?? compile(name);
    builds.set(name, loading);
    return loading;
  }

  /** @param {BuildName} name */
  async function compile(name) {
    /** @type {Build} */
    const build = await (bundled ? bundled.load(name) : import(`${home}zooscope-${name}.js`));
    if (!bundled) await build.default();
    build.onPanic((...details) => {
      // The module is of no more use, to any element.
      for (const element of connected) if (buildOf(element) === name) showPanic(element, ...details);
    });
    return build;
  }

  /**
   * Drops the indentation that the scenario has from its place in the page. Line 1 is the one after the tag.
   * @param {string} text
   */
  function dedent(text) {
    return text.replace(/^[ \t]+/gm, "").replace(/^\r?\n/, "").trimEnd() + "\n";
  }

  /**
   * @template {keyof HTMLElementTagNameMap} Tag
   * @param {Tag} tag
   * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
   */
  function create(tag, properties) {
    const element = document.createElement(tag);
    Object.assign(element, properties);
    return element;
  }

  /** @type {(element: ZooScope, ...details: Parameters<PanicListener>) => void} */
  function showPanic(element, cause, scenario, notice, save, restart) {
    const text = element.hasAttribute("app") ? scenario : (element.textContent?.trim() || scenario);
    const box = create("div", { className: "panel panic", role: "alert" });
    box.append(
      create("p", { textContent: notice }),
      create("textarea", { value: text, readOnly: true, rows: 10, ariaLabel: save }),
      create("a", { textContent: save, download: "bug.zk", href: URL.createObjectURL(new Blob([text])) }),
      create("a", { textContent: restart, href: location.pathname + location.search }),
      create("pre", { textContent: cause }),
    );
    element.shadowRoot?.replaceChildren(box);
  }

  /** @param {string} name */
  function remembered(name) {
    try {
      return localStorage.getItem(`zooscope.${name}`);
    } catch {
      return null;
    }
  }

  /**
   * Yew never frees the listeners on its root, and they hold on to the whole element. This notes them as they are added.
   * @param {HTMLElement} mount
   * @returns {() => void} Frees them.
   */
  function trackListeners(mount) {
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

  /** Turns each code block that is marked `zooscope` into a figure. */
  function convertFences() {
    // Docusaurus is yet to compare the page with what it rendered.
    if (document.documentElement.dataset.hasHydrated === "false") return;
    for (const marked of document.querySelectorAll(FENCES)) {
      const block = /** @type {HTMLElement} */ (marked.closest("pre") ?? marked);
      // Line numbers may have a <pre> of their own, before the code's.
      const pre = marked.closest("pre") ?? [...marked.querySelectorAll("pre")].at(-1);
      const isUnfinished = document.readyState === "loading" && !block.nextSibling;
      if (!pre || !marked.isConnected || isUnfinished) continue;
      pre.querySelectorAll(".linenos").forEach((number) => number.remove());
      pre.querySelectorAll("br").forEach((lineBreak) => lineBreak.replaceWith("\n"));
      const figure = document.createElement("zoo-scope");
      figure.textContent = `\n${(pre.querySelector("code") ?? pre).textContent}`;
      if (block.id) figure.id = block.id;
      for (const name of ["autoplay", "loop"]) figure.toggleAttribute(name, marked.classList.contains(name));
      // The block stays, as a bare wrapper: React crashes if a node that it means to remove is gone.
      for (const name of block.getAttributeNames()) block.removeAttribute(name);
      block.style.cssText = "all: unset; display: block";
      block.replaceChildren(figure);
    }
  }

  class ZooScope extends HTMLElement {
    static observedAttributes = ["lang", "src", "lesson", "panels", "detail", "loop", "app"];

    static {
      new MutationObserver((records) => {
        if (records.some((record) => record.attributeName)) connected.forEach((element) => element.#follow());
        if (records.some((record) => record.addedNodes.length || record.attributeName === "data-has-hydrated")) convertFences();
      }).observe(document, { subtree: true, childList: true, attributeFilter: ["lang", "hidden", "data-has-hydrated"] });
    }

    #shadow = this.attachShadow({ mode: "open" });
    /** Inherits the page's text colour. Its transition tells of a change, whatever caused it. */
    #probe = create("i", { id: "probe", ontransitionend: () => this.#followScheme() });
    #mount = create("div", {});
    /** @type {Scope | undefined} */
    #scope;
    #freeListeners = () => {};
    /** The text and attributes that are being shown, or waiting to be. */
    #source = "";
    /** @type {object | undefined} Stands for the latest load, so that one that was overtaken can tell. */
    #attempt;
    #isWanted = false;
    #isOnScreen = false;
    /** @type {{ language?: string, visible?: boolean }} What the scope was last told. */
    #told = {};
    /** @type {{ resolve(): void, reject(error: unknown): void } | undefined} Only while `ready` is pending. */
    #settle;
    #ready = this.#promise();

    #edits = new MutationObserver(() => this.#update());
    #approach = new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && this.#want(), {
      rootMargin: "600px",
      scrollMargin: "600px",
    });
    #sight = new IntersectionObserver((entries) => {
      this.#isOnScreen = entries.at(-1)?.isIntersecting ?? true;
      this.#follow();
      // No transition runs while an element is not displayed.
      this.#followScheme();
    });

    constructor() {
      super();
      // Slides and books turn their pages on keys, and cannot tell that the focus is on a control in here.
      this.#shadow.addEventListener("keydown", (event) => {
        const { key, altKey, ctrlKey, metaKey } = /** @type {KeyboardEvent} */ (event);
        if (key !== "Escape" && key !== "Tab" && !altKey && !ctrlKey && !metaKey) event.stopPropagation();
      });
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
      this.#loaded().play();
    }

    pause() {
      this.#loaded().pause();
    }

    step() {
      this.#loaded().step();
    }

    back() {
      this.#loaded().back();
    }

    /** @param {number | string} target A step's number, a mark's name, or "end". */
    seek(target) {
      if (typeof target === "number") this.#loaded().seekStep(Math.min(Math.max(target, 0), 2 ** 31));
      else this.#loaded().seekMark(String(target));
    }

    /**
     * @param {string} lines
     * @param {{ play?: boolean }} [options]
     */
    exec(lines, options) {
      this.#loaded().exec(String(lines), Boolean(options?.play));
    }

    /** @param {string} name */
    attributeChangedCallback(name) {
      if (name !== "lang") return this.#update();
      // The app changes the attribute from within a call of its own.
      queueMicrotask(() => this.#follow());
      if (this.hasAttribute("data-page")) document.documentElement.lang = this.#language();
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

    /** Starts afresh if the scenario has changed, and loads it if it is wanted. */
    #update() {
      if (!connected.has(this)) return;
      const [src, lesson, panels, loop, app] = ["src", "lesson", "panels", "loop", "app"].map((name) => this.getAttribute(name));
      const text = src === null ? dedent(this.textContent ?? "") : "";
      const source = JSON.stringify([src, lesson, panels, loop, app, text]);
      if (source !== this.#source) {
        this.#source = source;
        this.#stop();
        const hasPanels =
          panels === null ? src !== null || /^[^\s#>]+>/m.test(text) : panels.split(/[\s,]+/).some((name) => name && name !== "stage");
        this.#mount = create("div", { id: "mount", className: isLesson(this) ? "tall" : hasPanels ? "panels" : "" });
        this.#shadow.adoptedStyleSheets = [sheet];
        this.#shadow.replaceChildren(this.#probe, this.#mount);
      }
      // A lesson fetches its own files.
      if (!this.#attempt && (this.#isWanted || app !== null)) this.#start(buildOf(this), isLesson(this) ? null : src, text);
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
      if (lack) return queueMicrotask(() => attempt === this.#attempt && this.#fail(new Error(this.#inLanguage(lack)), ""));
      const [build, scenario] = await Promise.allSettled([load(name), src === null ? parsed(text) : fetchText(src)]);
      // Another look, as an edit may not have been reported yet.
      this.#update();
      if (attempt !== this.#attempt) return;
      this.#followScheme();
      if (scenario.status === "rejected") return this.#fail(this.#explain("src", `${src}`, scenario.reason), "");
      if (build.status === "rejected") {
        const isBlocked = /Content.Security|\bCSP\b|unsafe-eval/i.test(build.reason);
        const kind = !window.WebAssembly ? "browser" : isBlocked ? "policy" : "missing";
        return this.#fail(this.#explain(kind, `${home}zooscope-${name}`, build.reason), scenario.value);
      }
      try {
        this.#told = { language: this.#language() };
        this.#freeListeners = trackListeners(this.#mount);
        const scope = (this.#scope = new build.value.Scope(this.#shadow, this.#mount, scenario.value, this.#language(), home));
        this.#shadow.adoptedStyleSheets = [sheet, ...this.#shadow.adoptedStyleSheets];
        this.#follow();
        if (this.hasAttribute("autoplay") || this.hasAttribute("app")) scope.autoplay();
      } catch (error) {
        const failure = error instanceof Error ? error : new Error(String(error));
        const isOneLine = src === null && "line" in failure && !text.trim().includes("\n");
        if (isOneLine) failure.message += `\n${this.#inLanguage(ADVICE.joined)}`;
        return this.#fail(failure, scenario.value);
      }
      // A lesson tells when its files have come, and shows its own error.
      const awaited = isLesson(this) ? "lesson" : this.#scope?.isOpening && "opened";
      const cause = awaited && (await detailOfNext(this.#shadow, awaited));
      if (attempt !== this.#attempt) return;
      if (cause) return this.#reject(new Error(cause));
      this.#settle?.resolve();
      this.#settle = undefined;
    }

    #stop() {
      const [scope, freeListeners] = [this.#scope, this.#freeListeners];
      this.#scope = this.#attempt = undefined;
      if (!this.#settle) this.#ready = this.#promise();
      if (!scope) return;
      // A listener may remove the element while the scope is still in the call that it listens to.
      scope.setVisible(false);
      const destroy = () => {
        scope.destroy();
        freeListeners();
      };
      if (this.#mount.firstChild) return queueMicrotask(destroy);
      // When Yew is busy it destroys before it creates, and what it then draws would stay for good.
      new MutationObserver((_, observer) => (observer.disconnect(), destroy())).observe(this.#mount, { childList: true });
    }

    /** Tells the scope what has changed around it. */
    #follow() {
      const [told, language] = [this.#told, this.#language()];
      // reveal.js keeps the next slides in the viewport, transparent and marked as hidden.
      const visible = this.#isOnScreen && !this.closest("[hidden]");
      this.#told = { language, visible };
      if (language !== told.language) this.#scope?.setLanguage(language);
      if (visible !== told.visible) this.#scope?.setVisible(visible);
    }

    /** Light text means a dark page, however the page came by its theme. */
    #followScheme() {
      const lightness = parseFloat(getComputedStyle(this.#probe).outlineColor.slice("oklab(".length));
      this.#probe.classList.toggle("dark", lightness > 0.62);
    }

    #language() {
      return (this.closest("[lang]") ?? document.documentElement).getAttribute("lang") || navigator.language;
    }

    /**
     * @param {keyof typeof ADVICE} kind
     * @param {string} address
     * @param {unknown} cause
     */
    #explain(kind, address, cause) {
      const isLocal = location.protocol === "file:" && (kind === "src" || kind === "missing");
      return new Error(this.#inLanguage(ADVICE[isLocal ? "file" : kind]).split("@").join(address), { cause });
    }

    /** @param {string[]} words In English and in Chinese. */
    #inLanguage(words) {
      return words[/^zh\b/i.test(this.#language()) ? 1 : 0];
    }

    /**
     * @param {Error & { line?: number }} error
     * @param {string} text
     */
    #fail(error, text) {
      const reason = create("div", { className: "reason", role: "alert", textContent: `Zooscope: ${error.message}` });
      const detail = error.line ? `${error.line} | ${text.split("\n")[error.line - 1] ?? ""}` : error.cause;
      if (detail) reason.append(create("pre", { textContent: String(detail) }));
      this.#mount.classList.add("failed");
      this.#mount.replaceChildren(reason, create("pre", { textContent: text }));
      this.#reject(error);
    }

    /** @param {Error} error */
    #reject(error) {
      this.#settle?.reject(error);
      this.#settle = undefined;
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

    #loaded() {
      if (!this.#scope) throw new Error("<zoo-scope> is not ready; await its `ready` promise first");
      return this.#scope;
    }
  }

  /** @type {(target: EventTarget, type: string) => Promise<string | null>} */
  function detailOfNext(target, type) {
    return new Promise((resolve) => {
      target.addEventListener(type, (event) => resolve(/** @type {CustomEvent} */ (event).detail), { once: true });
    });
  }

  /** @param {string} src */
  async function fetchText(src) {
    const response = await fetch(src);
    if (!response.ok) throw new Error(`${response.status} ${response.statusText}`);
    return new TextDecoder("utf-8", { fatal: true }).decode(await response.arrayBuffer());
  }

  /**
   * Holds the text back until the page is read: the parser connects an element before it has seen all that is inside.
   * @param {string} text
   */
  async function parsed(text) {
    if (document.readyState === "loading") {
      await new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve, { once: true }));
    }
    return text;
  }

  customElements.define("zoo-scope", ZooScope);
  window.Zooscope = { load: async () => ({ run: (await (builds.get("app") ?? load("figure"))).run }) };
  convertFences();
  document.addEventListener("DOMContentLoaded", convertFences);
})();
