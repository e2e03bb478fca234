import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, open, test } from "./helpers.js";

const files = ["recordings", "scenarios", "../web/scenarios"].flatMap((folder) => {
  const directory = path.join(import.meta.dirname, "..", folder);
  return readdirSync(directory, { recursive: true }).filter((name) => name.endsWith(".zk")).map((name) => path.join(directory, name));
});

// Shuffled hosts, lock names, session ids and the moment of a cut all show the smallest difference in chance or timing.
const SENSITIVE = `servers 5
client alice
client bob
alice> lock /l
bob> lock /l &
crash leader
until leader
repeat 12 bob> create -e -s /e- x
alice> ls /l
bob> getEphemerals
bob> stat /e-0000000007
`;

for (const [build, address] of [
  ["figure", "examples/figure.html"],
  ["app", "./#sandbox"],
]) {
  test(`the ${build} build prints what the native build prints`, async ({ page }) => {
    await open(page, address);
    const texts = [...files.map((file) => readFileSync(file, "utf8")), SENSITIVE];
    for (const seed of ["0", "7", "18446744073709551615"]) {
      const seeded = texts.map((text) => `seed ${seed}\n${text}`);
      const native = seeded.map((input) => execFileSync(process.env.ZOOSCOPE_BIN, ["run", "-"], { input, encoding: "utf8", stdio: "pipe" }));
      const wasm = await page.evaluate(async (all) => all.map((await Zooscope.load()).run), seeded);
      expect(wasm).toEqual(native);
    }
  });
}
