// Installs the site generators under the target directory, and builds and serves the examples of www/sites.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";

const MDBOOK_VERSION = "0.5.2";

export const root = path.resolve(import.meta.dirname, "../..");
export const tools = path.resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "xtask");
const isWindows = process.platform === "win32";

/** If the command fails, the error has what it printed. */
export const run = (command, args, options) => execFileSync(command, args, { stdio: "pipe", ...options });

const works = (command) => spawnSync(command, ["--version"]).status === 0;

/** An interpreter that has MkDocs Material and Sphinx. */
export function python() {
  const venv = path.join(tools, "venv-sites");
  const interpreter = path.join(venv, isWindows ? "Scripts/python.exe" : "bin/python");
  const [requirements, stamp] = [path.join(root, "xtask/requirements-sites.txt"), path.join(venv, "installed.txt")];
  const wanted = readFileSync(requirements, "utf8");
  if (works(interpreter) && existsSync(stamp) && readFileSync(stamp, "utf8") === wanted) return interpreter;
  run("python3", ["-m", "venv", "--clear", venv]);
  run(interpreter, ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--requirement", requirements]);
  writeFileSync(stamp, wanted);
  return interpreter;
}

export function mdbook() {
  const prefix = path.join(tools, `mdbook-${MDBOOK_VERSION}`);
  const installed = path.join(prefix, "bin/mdbook");
  const found = ["mdbook", installed].find(works);
  if (found) return found;
  // A ready-made binary saves minutes of compiling.
  if (!isWindows && works("micromamba")) {
    run("micromamba", ["create", "--yes", "--prefix", prefix, "--channel", "conda-forge", `mdbook=${MDBOOK_VERSION}`]);
  } else {
    run("cargo", ["install", "mdbook", "--version", MDBOOK_VERSION, "--locked", "--root", prefix]);
  }
  return installed;
}

/** Copies an example to a fresh folder, and adds dist/ where its author would. */
export function checkOut(name, folder) {
  const site = path.join(tools, "sites", name);
  rmSync(site, { recursive: true, force: true });
  cpSync(path.join(root, "www/sites", name), site, { recursive: true });
  cpSync(path.join(root, "dist"), path.join(site, folder), { recursive: true });
  return site;
}
