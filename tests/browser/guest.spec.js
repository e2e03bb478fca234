import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { runInNewContext } from "node:vm";
import { test as noisyTest } from "@playwright/test";
import { expect, test } from "./helpers.js";
import { ELECTION, GAP, WRITE, expectScheme, heights, host, html, ready, requestsOf, tag } from "./host.js";

const DIST = new URL("../../dist/", import.meta.url);
const STRICT = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";

test("the loader does nothing where there is no window", () => {
  const globals = {};
  runInNewContext(readFileSync(new URL("zooscope.js", DIST), "utf8"), globals);
  expect(globals).toEqual({});
});

test("the wasm is fetched only when a figure nears the viewport", async ({ page }) => {
  const requests = requestsOf(page);
  const figure = await host(page, GAP + tag(ELECTION));
  await page.waitForLoadState("networkidle");
  expect(requests.filter((url) => url.includes("zooscope-"))).toEqual([]);
  await figure.evaluate((element) => scrollTo(0, element.offsetTop - innerHeight - 200));
  await expect(figure.locator(".server")).toHaveCount(3);
  await expect(figure).not.toBeInViewport();
});

test("twenty figures, most off screen, are independent and share one compilation", async ({ page }) => {
  await page.addInitScript(() => {
    window.compiled = 0;
    for (const name of ["instantiate", "instantiateStreaming"]) {
      const real = WebAssembly[name];
      WebAssembly[name] = (...args) => (window.compiled++, real(...args));
    }
  });
  const sizes = Array.from({ length: 20 }, (_, index) => 3 + (index % 3));
  const figures = await host(page, sizes.map((size) => tag(`servers ${size}\nuntil leader`)).join(""));
  await ready(figures);
  const views = () => figures.evaluateAll((elements) => elements.map((element) => element.view));
  const before = await views();
  expect(before.map((view) => view.servers.length)).toEqual(sizes);
  await figures.nth(7).evaluate((element) => element.seek("end"));
  const after = await views();
  expect(after[7]).not.toEqual(before[7]);
  expect(after.toSpliced(7, 1)).toEqual(before.toSpliced(7, 1));
  expect(await page.evaluate(() => window.compiled)).toBe(1);
});

for (const [width, plain, panelled] of [[900, 550, 700], [400, 740, 890]]) {
  test(`in a window ${width} wide, figures have their height before they load`, async ({ page }) => {
    await page.setViewportSize({ width, height: 800 });
    await page.route("**/write.zk", (route) => route.fulfill({ body: WRITE }));
    const cases = [
      [tag(ELECTION), plain],
      [tag(WRITE), panelled],
      [tag(WRITE, 'panels="stage"'), plain],
      [tag(ELECTION, 'panels="stage tree"'), panelled],
      [tag("", 'src="write.zk"'), panelled],
      [tag(WRITE, 'style="--zooscope-height: 700px"'), 700],
      [tag("crsh s1"), plain],
    ];
    const figures = await host(page, GAP + cases.map(([markup]) => markup).join(""));
    const expected = cases.map(([, height]) => height);
    expect(await heights(figures)).toEqual(expected);
    await figures.evaluateAll((elements) => Promise.allSettled(elements.map((element) => element.ready)));
    await expect(page.locator(".figure")).toHaveCount(cases.length - 1);
    expect(await heights(figures)).toEqual(expected);
    expect(await heights(page.locator(".figure"))).toEqual(expected.slice(0, -1));
  });
}

for (const reducedMotion of ["no-preference", "reduce"]) {
  test(`a figure is as dark as the page around it (motion: ${reducedMotion})`, async ({ page, browserName }) => {
    test.skip(browserName !== "chromium", "Only Chromium lets a test emulate these");
    await page.emulateMedia({ colorScheme: "dark", reducedMotion });
    const figures = await host(page, tag(ELECTION) + tag(ELECTION, 'theme="dark"'));
    const [figure, fixed] = [figures.first(), figures.last()];
    await expectScheme(figure, "light");
    await page.addStyleTag({ content: ":root { color-scheme: light dark; }" });
    await expectScheme(figure, "dark");
    await page.emulateMedia({ colorScheme: "light" });
    await expectScheme(figure, "light");
    await expectScheme(fixed, "dark");
    await page.addStyleTag({ content: "body { background: black; color: oklch(0.9 0.02 250); }" });
    await expectScheme(figure, "dark");
    await figure.evaluate((element) => element.setAttribute("theme", "light"));
    await expectScheme(figure, "light");
  });
}

test("a figure follows the page's language, unless it has its own", async ({ page }) => {
  const figures = await host(page, tag(ELECTION) + tag(ELECTION, 'lang="en"'));
  const captions = figures.locator(".caption");
  await expect(captions).toHaveText([/^\P{sc=Han}+$/u, /^\P{sc=Han}+$/u]);
  await page.evaluate(() => (document.documentElement.lang = "zh-CN"));
  await expect(captions).toHaveText([/\p{sc=Han}/u, /^\P{sc=Han}+$/u]);
});

test("a figure asks for no frames or timers while paused or off screen", async ({ page }) => {
  await page.addInitScript(() => {
    window.asked = 0;
    for (const name of ["requestAnimationFrame", "setTimeout", "setInterval"]) {
      const real = window[name];
      window[name] = (...args) => (window.asked++, real(...args));
    }
  });
  const asked = async () => {
    await page.evaluate(() => (window.asked = 0));
    await page.waitForTimeout(500);
    return page.evaluate(() => window.asked);
  };
  const figure = await host(page, tag("servers 5\nuntil leader\ncrash leader\nuntil leader", "autoplay") + GAP);
  await ready(figure);
  await expect.poll(asked).toBeGreaterThan(0);
  await page.evaluate(() => scrollTo(0, 3000));
  await expect.poll(asked).toBe(0);
  await page.evaluate(() => scrollTo(0, 0));
  await expect.poll(asked).toBeGreaterThan(0);
  await figure.evaluate((element) => element.pause());
  await expect.poll(asked).toBe(0);
});

test("a figure leaves the host's address, styles, storage and keys alone, and asks no other origin", async ({ page }) => {
  const requests = requestsOf(page);
  const figure = await host(page, `<input aria-label="Search">${GAP}${tag(WRITE)}`);
  const surroundings = () =>
    page.evaluate(() => ({
      address: location.href,
      history: history.length,
      markup: document.documentElement.outerHTML,
      sheets: document.styleSheets.length + document.adoptedStyleSheets.length,
      stored: localStorage.length + sessionStorage.length + document.cookie.length,
    }));
  const before = await surroundings();
  await page.evaluate(() => {
    window.heard = [];
    addEventListener("keydown", (event) => window.heard.push(event.defaultPrevented ? "taken" : event.key));
  });
  await ready(figure);
  const caption = () => figure.evaluate((element) => element.caption);
  const first = await caption();
  await page.getByLabel("Search").press("ArrowRight");
  expect(await caption()).toBe(first);
  await figure.locator(".caption").click();
  for (const key of ["ArrowRight", "n", "Escape"]) await page.keyboard.press(key);
  await expect.poll(caption).not.toBe(first);
  expect(await page.evaluate(() => window.heard)).toEqual(["ArrowRight", "n", "Escape"]);
  expect(await surroundings()).toEqual(before);
  expect(new Set(requests.map((url) => new URL(url).origin)).size).toBe(1);
});

test("adding and removing a figure a hundred times leaves nothing behind", async ({ page, browserName }) => {
  test.skip(browserName !== "chromium", "Only Chromium lets a test count its nodes and listeners");
  await host(page, "");
  const devtools = await page.context().newCDPSession(page);
  const churn = (times) =>
    page.evaluate(
      async ([text, times]) => {
        for (let round = 0; round < times; round++) {
          const element = document.createElement("zoo-scope");
          element.textContent = text;
          document.body.append(element);
          await element.ready;
          element.seek("end");
          element.play();
          await new Promise(requestAnimationFrame);
          element.remove();
        }
        await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
        // Initialising a build again gives the exports of the instance that it has.
        const build = await import(new URL("zooscope-figure.js", location.href));
        return (await build.default()).memory.buffer.byteLength;
      },
      [WRITE, times],
    );
  const counters = async () => (await devtools.send("HeapProfiler.collectGarbage"), devtools.send("Memory.getDOMCounters"));
  const [warm, before] = [await churn(10), await counters()];
  const [between, after] = [await churn(100), await churn(100)];
  // Memory is a high-water mark, which a slow frame can raise once. A leak raises it in every hundred.
  expect(Math.min(between - warm, after - between)).toBe(0);
  // The browser may take several collections to let go.
  await expect.poll(async () => (await counters()).nodes).toBeLessThanOrEqual(before.nodes);
  await expect.poll(async () => (await counters()).jsEventListeners).toBeLessThanOrEqual(before.jsEventListeners);
});

test("figures and their errors work under a strict content security policy", async ({ page }) => {
  await page.addInitScript(() => {
    window.violations = [];
    addEventListener("securitypolicyviolation", (event) => window.violations.push(event.violatedDirective), true);
  });
  const figures = await host(page, `<pre><code class="language-zooscope">${WRITE}</code></pre>${tag("crsh")}`, { policy: STRICT });
  await page.getByRole("button", { name: "Step", exact: true }).click();
  await figures.first().evaluate((element) => element.seek("end"));
  await expect(page.locator(".figure")).toHaveCSS("border-radius", "12px");
  await expect(page.getByRole("alert")).toContainText("crsh");
  expect(await page.evaluate(() => window.violations)).toEqual([]);
});

noisyTest("a figure says that the policy blocks wasm, in the page's language", async ({ page }) => {
  const figures = await host(page, tag(ELECTION) + tag(ELECTION, 'lang="zh"'), { policy: "default-src 'self'" });
  await expect(page.getByRole("alert")).toHaveText([/Add 'wasm-unsafe-eval' to its script-src/, /请在 script-src 中加入/]);
  await expect(figures.first().locator("pre").last()).toHaveText(ELECTION);
});

noisyTest("a figure names the file that is missing", async ({ page }) => {
  await page.route("**/*.wasm", (route) => route.fulfill({ status: 404 }));
  await host(page, tag(ELECTION) + tag("", 'src="absent.zk"'));
  await expect(page.getByRole("alert")).toHaveText([/cannot load .*zooscope-figure_bg\.wasm/, /cannot load absent\.zk.*404/]);
});

noisyTest("a figure on file:// says what to do", async ({ page }, { outputDir }) => {
  for (const file of ["zooscope.js", "zooscope-figure.js", "zooscope-figure_bg.wasm"]) cpSync(new URL(file, DIST), `${outputDir}/${file}`);
  writeFileSync(`${outputDir}/page.html`, html(tag(ELECTION)));
  await page.goto(pathToFileURL(`${outputDir}/page.html`).href);
  await expect(page.getByRole("alert")).toContainText("use the single-file build");
});

test("an error quotes its line as text, counting blank lines as the author would", async ({ page }) => {
  const text = "\nservers 3\n\n  crsh &lt;img src=x>";
  await host(page, `${tag(text)}<pre><code class="language-zooscope">${text}</code></pre>`);
  const quoted = /line 4: .*4 \| crsh <img src=x>$/s;
  await expect(page.getByRole("alert")).toHaveText([quoted, quoted]);
  await expect(page.locator("img")).toHaveCount(0);
});

test("a change of text or of src loads the figure afresh, even after an error", async ({ page }) => {
  await page.route("**/*.zk", (route) => route.fulfill({ body: `servers ${route.request().url().at(-4)}` }));
  const figure = await host(page, tag("crsh"));
  await expect(page.getByRole("alert")).toBeVisible();
  // React edits the text node in place.
  await figure.evaluate((element) => (element.firstChild.data = "servers 2"));
  await expect(page.locator(".server")).toHaveCount(2);
  const sizes = await figure.evaluate(async (element) => {
    const size = async () => (await element.ready, element.view.servers.length);
    element.textContent = "servers 4";
    const edited = await size();
    element.setAttribute("src", "7.zk");
    element.setAttribute("src", "5.zk");
    return [edited, await size()];
  });
  expect(sizes).toEqual([4, 5]);
  await expect(page.locator(".server")).toHaveCount(5);
});

test("`ready` can be read before an element is in the page, and outlasts a remount", async ({ page }) => {
  await host(page, GAP);
  const size = await page.evaluate(async () => {
    const element = document.createElement("zoo-scope");
    const { ready } = element;
    document.body.append(element);
    element.remove();
    document.body.append(element);
    element.append("servers 4");
    await ready;
    return element.view.servers.length;
  });
  expect(size).toBe(4);
});

test("code blocks that are added later become figures, and others stay", async ({ page }) => {
  const figures = await host(page, "");
  const blocks = [
    '<pre><code class="language-zooscope">servers 1</code></pre>',
    '<div class="language-zooscope highlight"><pre><span></span><code>servers 2</code></pre></div>',
    '<div class="zooscope highlight"><table><tr><td><pre>1</pre><td><pre><code>servers 3</code></pre></table></div>',
    '<pre class="language-zooscope"><code><span>servers 4<br></span><span>until leader</span></code></pre>',
    '<pre><code class="language-sh">zooscope run</code></pre><code class="language-zooscope">inline</code>',
  ];
  await page.evaluate((markup) => (document.body.innerHTML = markup), blocks.join(""));
  await ready(figures);
  expect(await figures.evaluateAll((elements) => elements.map((element) => element.view.servers.length))).toEqual([1, 2, 3, 4]);
  await expect(page.locator("body > pre:not(:has(zoo-scope)), body > code")).toHaveText(["zooscope run", "inline"]);
});

test("lines that a minifier has joined get advice, and a <pre> keeps them apart", async ({ page }) => {
  const figures = await host(page, `<zoo-scope>${ELECTION.replaceAll("\n", " ")}</zoo-scope>${tag("servers 3\ncrsh s1")}${tag(`<pre>${WRITE}</pre>`)}`);
  await expect(figures.nth(0).getByRole("alert")).toContainText("put them in a <pre>");
  await expect(figures.nth(1).getByRole("alert")).toHaveText(/`crash`\?2 \| crsh s1$/);
  expect(await figures.nth(2).evaluate(async (element) => (await element.ready, element.seek("end"), element.transcript))).toContain("Created /x");
});

test("a code block waits until Docusaurus has hydrated the page", async ({ page }) => {
  const waiting = "<script>document.documentElement.dataset.hasHydrated = false</script>";
  const figure = await host(page, `${waiting}<div class="language-zooscope"><pre class="language-zooscope"><code>${WRITE}</code></pre></div>`);
  await expect(page.locator("code")).toBeVisible();
  await page.evaluate(() => (document.documentElement.dataset.hasHydrated = true));
  await expect(figure.locator(".server")).toHaveCount(3);
  await expect(page.locator("pre")).toHaveCount(0);
});

test("a lesson is ready once it is on the stage, and says if there is no such lesson", async ({ page }) => {
  const lessons = await host(page, '<zoo-scope lesson="tree"></zoo-scope>' + GAP + '<zoo-scope lesson="99"></zoo-scope>');
  const clients = await lessons.first().evaluate(async (element) => (await element.ready, element.view.clients.map(({ name }) => name)));
  expect(clients).toEqual(["alice", "bob"]);
  const [heard, thrown] = await lessons.last().evaluate((element) => {
    const event = new Promise((resolve) => element.addEventListener("error", ({ detail }) => resolve(detail.message)));
    return Promise.all([event, element.ready.catch((error) => error.message)]);
  });
  expect(thrown).toContain("99");
  expect(heard).toBe(thrown);
  await expect(lessons.last().getByRole("alert")).toHaveText(thrown);
});

test("on a phone a lesson grows to its content, and does not scroll within the page", async ({ page }) => {
  await page.setViewportSize({ width: 375, height: 700 });
  const lesson = await host(page, '<zoo-scope lesson="9"></zoo-scope>');
  await expect(lesson.locator(".controls")).toBeVisible();
  expect(await lesson.locator(".site").evaluate((site) => site.scrollHeight - site.clientHeight)).toBe(0);
});
