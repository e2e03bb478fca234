// Compiles pieces of Java against Debian's ZooKeeper and Curator.
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { run } from "./tools.js";

const JARS = ["zookeeper", "zookeeper-jute", "curator-client", "curator-framework", "curator-recipes"].map((name) => `/usr/share/java/${name}.jar`);
const RECIPES = ["atomic", "barriers", "cache", "leader", "locks", "nodes", "queue", "shared", "watch"];
const IMPORTS = [
  ...["", ".data", ".ZooDefs", ".Watcher.Event"].map((part) => `org.apache.zookeeper${part}`),
  ...["", ".api", ".api.transaction", ".state"].map((part) => `org.apache.curator.framework${part}`),
  ...RECIPES.map((part) => `org.apache.curator.framework.recipes.${part}`),
  "org.apache.curator",
  "org.apache.curator.retry",
  "java.nio.charset",
  "java.util",
  "java.util.concurrent",
];

/** Installs what is missing if we are root. It never calls sudo: that is for the user to decide. */
function install() {
  const packages = [];
  if (spawnSync("javac", ["-version"]).status !== 0) packages.push("default-jdk-headless");
  if (!JARS.every(existsSync)) packages.push("libzookeeper-java", "libcurator-recipes-java");
  if (packages.length === 0) return;
  if (process.getuid?.() !== 0) throw new Error(`it takes root to run \`sudo apt-get install ${packages.join(" ")}\``);
  // One unreachable source fails the update, though the packages may come from another.
  spawnSync("apt-get", ["update", "-qq"]);
  run("apt-get", ["install", "-qq", "--no-install-recommends", ...packages], { env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } });
}

/**
 * Compiles each piece as the body of a method that has `zk` and `curator`.
 * @param {{ file: string, line: number, code: string }[]} pieces `line` is that of the code's first line in `file`.
 * @returns {string} javac's errors, with the pieces' own files and lines. It is empty if all compile.
 */
export function compile(pieces) {
  install();
  const folder = mkdtempSync(path.join(tmpdir(), "zooscope-java-"));
  try {
    const imports = IMPORTS.map((name) => `import ${name}.*;`).join(" ");
    const sources = pieces.map(({ line, code }, index) => {
      const head = `${imports} class Piece${index} { void run(ZooKeeper zk, CuratorFramework curator) throws Exception {`;
      // The padding makes javac's line numbers those of the piece's file.
      writeFileSync(path.join(folder, `Piece${index}.java`), `${head}${"\n".repeat(line - 1)}${code}\n}}\n`);
      return `Piece${index}.java`;
    });
    const options = ["-encoding", "UTF-8", "-proc:none", "-nowarn", "-classpath", JARS.join(path.delimiter)];
    const { status, stderr } = spawnSync("javac", [...options, ...sources], { cwd: folder, encoding: "utf8" });
    if (status === 0) return "";
    return `javac failed:\n${stderr}`.replace(/Piece(\d+)\.java/g, (_, index) => pieces[index].file);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
