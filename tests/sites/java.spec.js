// The Java that the lessons print is real: it compiles against ZooKeeper and Curator.
import { readFileSync, readdirSync } from "node:fs";
import path from "node:path";
import { expect, test } from "@playwright/test";
import { compile } from "./java.js";
import { root } from "./tools.js";

// The first run may have to install a JDK.
test.describe.configure({ timeout: 600_000 });

const files = readdirSync(path.join(root, "www/lessons"), { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .flatMap(({ name }) => ["en", "zh"].map((language) => `www/lessons/${name}/${language}.md`));

function blocksOf(file) {
  const text = readFileSync(path.join(root, file), "utf8");
  return [...text.matchAll(/^ *```java\r?\n(.*?)^ *```/gms)].map((match) => ({
    file,
    line: text.slice(0, match.index).split("\n").length + 1,
    code: match[1],
  }));
}

test("every lesson has Java in both languages", () => {
  expect(files).not.toEqual([]);
  expect(files.filter((file) => blocksOf(file).length === 0)).toEqual([]);
});

test("the lessons' Java compiles", () => {
  expect(compile(files.flatMap(blocksOf))).toBe("");
});

test("a mistake is named with its file and line", () => {
  const errors = compile([
    { file: "right.md", line: 3, code: 'zk.delete("/a", -1);' },
    { file: "wrong.md", line: 7, code: 'curator.start();\nzk.remove("/a");' },
  ]);
  expect(errors).toContain("wrong.md:8: error");
  expect(errors).not.toContain("right.md");
});
