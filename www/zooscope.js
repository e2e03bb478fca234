// Defines <zoo-scope> and window.Zooscope. A classic script, so that one tag is enough on any page.
(() => {
  "use strict";
  if (customElements.get("zoo-scope")) return;

  const base = document.currentScript instanceof HTMLScriptElement ? document.currentScript.src : document.baseURI;
  /** @type {Set<ZooScope>} */
  const connected = new Set();

  /** @type {Map<string, Promise<Build>>} */
  const builds = new Map();

  /**
   * Fetches and compiles a build, once a page.
   * @param {"figure" | "app"} name
   * @returns {Promise<Build>}
   */
  function load(name) {
    const loading =
      builds.get(name) ??
      import(new URL(`zooscope-${name}.js`, base).href).then(async (/** @type {Build} */ build) => {
        await build.default();
        build.onPanic((...details) => {
          // The module is of no more use, to any element.
          for (const element of connected) if (element.hasAttribute("app") === (name === "app")) showPanic(element, ...details);
        });
        return build;
      });
    builds.set(name, loading);
    return loading;
  }

  /**
   * Drops the indentation that the scenario has from its place in the page.
   * @param {string} text
   */
  function dedent(text) {
    return text.trim().replace(/^[ \t]+/gm, "") + "\n";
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

  class ZooScope extends HTMLElement {
    static observedAttributes = ["lang"];

    #shadow = this.attachShadow({ mode: "open" });
    /** @type {Scope | undefined} */
    #scope;
    /** Counts connections to the document, so that a load that was overtaken can tell. */
    #visits = 0;
    /** @type {{ resolve(): void, reject(error: unknown): void }} */
    #settle = { resolve() {}, reject() {} };
    #ready = this.#promise();
    #observer = new IntersectionObserver((entries) => this.#scope?.setVisible(entries.at(-1)?.isIntersecting ?? true));

    /** Resolves once the other members can be used, and rejects if the scenario cannot be loaded. */
    get ready() {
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

    /** @param {string} line */
    exec(line) {
      this.#loaded().exec(String(line));
    }

    attributeChangedCallback() {
      // The app changes the attribute from within a call of its own.
      queueMicrotask(() => this.#scope?.setLanguage(this.#language()));
      if (this.hasAttribute("data-page")) document.documentElement.lang = this.#language();
    }

    async connectedCallback() {
      const visit = ++this.#visits;
      connected.add(this);
      if (this.hasAttribute("data-page")) {
        const theme = remembered("theme");
        if (theme) this.setAttribute("theme", theme);
        this.lang = remembered("lang") ?? navigator.languages.find((tag) => /^(en|zh)\b/i.test(tag)) ?? "en";
      }
      const mount = document.createElement("div");
      mount.style.height = "100%";
      try {
        const [build, text] = await Promise.all([load(this.hasAttribute("app") ? "app" : "figure"), this.#scenario()]);
        if (visit !== this.#visits) return;
        this.#shadow.replaceChildren(mount);
        this.#scope = new build.Scope(this.#shadow, mount, text, this.#language(), new URL("./", base).href);
        this.#observer.observe(this);
        if (this.hasAttribute("autoplay") || this.hasAttribute("app")) this.#scope.autoplay();
        this.#settle.resolve();
      } catch (error) {
        if (visit === this.#visits) this.#fail(error);
      }
    }

    disconnectedCallback() {
      this.#visits++;
      connected.delete(this);
      this.#observer.disconnect();
      if (!this.#scope) return;
      const scope = this.#scope;
      this.#scope = undefined;
      this.#ready = this.#promise();
      // A listener may remove the element while the scope is still in the call that it listens to.
      scope.setVisible(false);
      queueMicrotask(() => scope.destroy());
    }

    #language() {
      return this.closest("[lang]")?.getAttribute("lang") ?? navigator.language;
    }

    async #scenario() {
      const src = this.getAttribute("src");
      if (src !== null) {
        const response = await fetch(src);
        if (!response.ok) throw new Error(`cannot load ${src}: ${response.status} ${response.statusText}`);
        return new TextDecoder("utf-8", { fatal: true }).decode(await response.arrayBuffer());
      }
      // The parser connects an element before it has read the text inside.
      if (document.readyState === "loading") {
        await new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve, { once: true }));
      }
      return dedent(this.textContent ?? "");
    }

    /** @param {unknown} error */
    #fail(error) {
      const message = document.createElement("p");
      message.setAttribute("role", "alert");
      message.textContent = `Zooscope: ${error instanceof Error ? error.message : error}`;
      Object.assign(message.style, { padding: "12px 16px", border: "1px solid #c4281c", borderRadius: "12px" });
      this.#shadow.replaceChildren(message);
      this.#settle.reject(error);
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

  customElements.define("zoo-scope", ZooScope);
  window.Zooscope = { load: async () => ({ run: (await (builds.get("app") ?? load("figure"))).run }) };
})();
