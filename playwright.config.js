import path from "node:path";
import { defineConfig } from "@playwright/test";

export default defineConfig({
  projects: [
    { name: "browser", testDir: "tests/browser" },
    // These install and run other people's tools. A file's tests share what they install, so they take turns.
    { name: "sites", testDir: "tests/sites", fullyParallel: false },
    // From 1.65 on, Playwright sends a command that Firefox 153 ESR refuses. So package.json stays below that.
    {
      name: "firefox",
      testDir: "tests/browser",
      testMatch: /(authors|element|figure|guest|pictures|ways-in)\.spec\.js/,
      use: {
        browserName: "firefox",
        channel: "moz-firefox",
        // Playwright lets one file read another, which a reader's Firefox does not.
        launchOptions: { executablePath: process.env.ZOOSCOPE_FIREFOX, firefoxUserPrefs: { "security.fileuri.strict_origin_policy": true } },
      },
    },
    { name: "webkit", testDir: "tests/webkit", fullyParallel: false },
  ],
  testMatch: "*.spec.js",
  outputDir: path.resolve(import.meta.dirname, process.env.CARGO_TARGET_DIR ?? "target", "playwright"),
  fullyParallel: true,
  workers: 2,
  timeout: 120_000,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  webServer: {
    command: "cargo xtask test-server",
    // Playwright sets each group as an upper-case environment variable, before the workers read this file.
    wait: { stdout: /ready\t(?<zooscope_url>.+)\t(?<zooscope_bin>.+)\t(?<zooscope_chromium>.+)\t(?<zooscope_firefox>.*)\t(?<zooscope_webkit>.*)\n/ },
    // It may have to compile first.
    timeout: 600_000,
  },
  use: {
    // A sub-path, so go to "./" or "examples/x.html", never to "/".
    baseURL: process.env.ZOOSCOPE_URL,
    viewport: { width: 1440, height: 900 },
    screenshot: "only-on-failure",
    launchOptions: { executablePath: process.env.ZOOSCOPE_CHROMIUM, args: ["--disable-quic"] },
  },
});
