// The npm package as its users get it: packed, and installed outside the checkout.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { expect, mount, press, test } from "../browser/helpers.js";

const root = path.resolve(import.meta.dirname, "../..");
const SCENARIO = "client alice s1\nalice> create /配置 hello\ncrash leader\nuntil leader\nstatus\n";

// One worker, so that the installs happen once.
test.describe.configure({ mode: "default" });

let temp, bare, app;

const npm = (cwd, ...args) => execFileSync("npm", [...args, "--ignore-scripts", "--no-audit", "--no-fund"], { cwd, encoding: "utf8" });
const node = (cwd, script) => execFileSync(process.execPath, ["--input-type=module", "--eval", script], { cwd, encoding: "utf8" });
const vite = () => import(pathToFileURL(createRequire(path.join(app, "package.json")).resolve("vite")).href);

function expectTypesToHold(cwd, ...args) {
  const { status, stdout } = spawnSync(path.join(root, "node_modules/.bin/tsc"), args, { cwd, encoding: "utf8" });
  expect({ status, stdout }).toEqual({ status: 0, stdout: "" });
}

test.beforeAll(() => {
  temp = realpathSync(mkdtempSync(path.join(tmpdir(), "zooscope-package-")));
  [bare, app] = [path.join(temp, "bare"), path.join(temp, "app")];
  const folder = path.resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "npm");
  const tarball = path.join(temp, npm(temp, "pack", folder, "--silent").trim());
  mkdirSync(bare);
  writeFileSync(path.join(bare, "package.json"), '{ "type": "module" }');
  cpSync(path.join(root, "www/package/example"), app, { recursive: true });
  for (const project of [bare, app]) npm(project, "install", tarball);
});

test.afterAll(() => rmSync(temp, { recursive: true, force: true }));

test("Node runs a scenario as the command line does, and touches no browser global", () => {
  const script = `
    const touched = [];
    for (const name of ["window", "document", "customElements", "HTMLElement"]) {
      Object.defineProperty(globalThis, name, { get: () => void touched.push(name) });
    }
    await import("zooscope/react");
    const { run } = await (await import("zooscope")).load();
    let line;
    try { run("servers 3\\nnonsense"); } catch (error) { line = error.line; }
    console.log(JSON.stringify({ transcript: run(${JSON.stringify(SCENARIO)}), line, touched }));`;
  const transcript = execFileSync(process.env.ZOOSCOPE_BIN, ["run", "-"], { input: SCENARIO, encoding: "utf8" });
  expect(transcript).toContain("#> Created /配置");
  expect(JSON.parse(node(bare, script))).toEqual({ transcript, line: 2, touched: [] });
});

test("the browser's entry can be imported on a server too", () => {
  expect(node(bare, 'console.log(typeof (await import("./node_modules/zooscope/browser.js")).load)')).toBe("function\n");
});

test("the package has the command line's version, its licences, and the files for a script tag", () => {
  const read = (file) => readFileSync(path.join(bare, "node_modules/zooscope", file));
  const version = execFileSync(process.env.ZOOSCOPE_BIN, ["--version"], { encoding: "utf8" });
  expect(`zooscope ${JSON.parse(read("package.json")).version}\n`).toBe(version);
  const built = ["zooscope.js", "zooscope-single.js", "zooscope-figure_bg.wasm", "index.html", "embed.html"].map((file) => `dist/${file}`);
  for (const file of ["LICENSE-MIT", "LICENSE-APACHE", ...built]) {
    expect(read(file).equals(readFileSync(path.join(root, file))), file).toBe(true);
  }
});

test("the types fit real views, and refuse misuse", async ({ page }) => {
  const scenario = `
    break majority
    servers 4
    client alice s1
    curator bob s2
    alice> lock /locks
    bob> lock /locks &
    bob> enqueue /queue job
    alice> dequeue /queue
    partition s1 s2 alice bob | s3 s4
    until broken or 60s`;
  await mount(page, scenario);
  const views = await page.locator("zoo-scope").evaluate((element) => {
    const views = [];
    for (let step = 0; step < 300; step += 5) views.push((element.seek(step), element.view));
    return [...views, (element.seek("end"), element.view)];
  });
  for (const list of ["servers", "clients", "messages", "links", "recipes", "brokenRules", "violations"]) {
    expect(views.some((view) => view[list].length > 0), `some view has ${list}`).toBe(true);
  }
  const source = `
    import { load, type View } from "zooscope";
    export const views: View[] = ${JSON.stringify(views, null, 1)};
    export const transcript: string = (await load()).run("status");
    const element = document.createElement("zoo-scope");
    element.addEventListener("step", (event) => element.seek(event.detail + 1));
    element.addEventListener("error", (event) => event.detail.line?.toFixed());
    element.addEventListener("click", (event) => event.clientX);
    // @ts-expect-error
    element.seek(true);
    // @ts-expect-error
    element.view?.servers[0].state === "sleeping";`;
  writeFileSync(path.join(bare, "use.ts"), source);
  expectTypesToHold(bare, "use.ts", "--strict", "--noEmit", "--module", "nodenext");

  writeFileSync(path.join(app, "misuse.tsx"), '// @ts-expect-error\nexport const figure = <zoo-scope theme="sepia" />;\n');
  expectTypesToHold(app);
});

const SERVERS = {
  "development server": async (config) => (await (await vite()).createServer(config)).listen(),
  build: async (config) => {
    await (await vite()).build(config);
    return (await vite()).preview(config);
  },
};

for (const [name, start] of Object.entries(SERVERS)) {
  test(`figures step in React and MDX, from Vite's ${name}`, async ({ page }, info) => {
    const warnings = [];
    const customLogger = (await vite()).createLogger("silent");
    customLogger.warn = customLogger.warnOnce = customLogger.error = (message) => warnings.push(message);
    const address = { host: "127.0.0.1", port: 0 };
    const server = await start({ root: app, logLevel: "warn", customLogger, server: address, preview: address });
    try {
      const wasm = [];
      page.on("request", (request) => request.url().endsWith(".wasm") && wasm.push(request.url()));
      await page.goto(server.resolvedUrls.local[0]);
      for (const figure of [page.locator("#react"), page.locator("#mdx"), page.locator("pre > zoo-scope")]) {
        await figure.scrollIntoViewIfNeeded();
        const caption = figure.locator(".caption");
        await caption.waitFor();
        const before = await caption.textContent();
        await figure.getByRole("button", { name: "Step", exact: true }).click();
        await expect(caption).not.toHaveText(before);
      }
      await expect(page.locator("#step")).toHaveText("1");
      await page.screenshot({ path: info.outputPath("page.png"), fullPage: true });
      expect(await page.locator("#mdx").evaluate((element) => (element.seek("end"), element.transcript))).toContain("Created /x");
      expect(wasm).toEqual([expect.stringContaining("zooscope-figure")]);

      // React removes the code block that became a figure, and later makes another.
      await press(page, "Hide the MDX page");
      await expect(page.locator("zoo-scope")).toHaveCount(1);
      await press(page, "Show the MDX page");
      await expect(page.locator("zoo-scope")).toHaveCount(3);

      const refusal = await page.evaluate(() => {
        document.body.innerHTML = '<zoo-scope lesson="9"></zoo-scope>';
        return document.querySelector("zoo-scope").ready.catch((error) => error.message);
      });
      expect(refusal).toContain("a bundle has no lessons");
      expect(warnings).toEqual([]);
    } finally {
      await server.close();
    }
  });
}
