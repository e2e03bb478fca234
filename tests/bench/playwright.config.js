import path from "node:path";
import base from "../../playwright.config.js";

export default {
  ...base,
    projects: undefined,
  testDir: ".",
  testMatch: "wasm.js",
  workers: 1,
  timeout: 300_000,
  reporter: "dot",
  webServer: { ...base.webServer, cwd: path.join(import.meta.dirname, "../..") },
};
