import { execFileSync, spawnSync } from "node:child_process";
import { expect, open, openAtBoot, press, tab, test } from "./helpers.js";

const toEnd = (page) => page.locator("zoo-scope").evaluate((element) => (element.pause(), element.seek("end")));
async function upload(page, buffer) {
  await tab(page, "Scenario");
  await page.getByLabel("Open…").setInputFiles({ name: "case.zk", mimeType: "text/plain", buffer });
}

test("breaking a rule shows which guarantee broke, where, and between whom", async ({ page }) => {
  await open(page);
  await expect(page.getByRole("status")).toHaveText("✓ all guarantees hold");
  await page.getByLabel("Examples").selectOption("vote-by-history");
  await expect(page.locator(".breaches")).toContainText("the highest id wins, whatever its log");
  await toEnd(page);
  await expect(page.locator(".breaches")).toContainText("s2 leads without 1:2, which s3 had committed");
  await page.getByRole("button", { name: "broken: no rollback" }).click();
  await expect(page.locator(".caption")).toContainText("alice was told that 1:2 succeeded, yet bob's read of /x does not show it");

  await page.locator("zoo-scope").evaluate((element) => element.seek("start"));
  await expect(page.getByRole("status")).toHaveText("✓ all guarantees hold");
});

test("a rule's story pauses on its harm", async ({ page }) => {
  await open(page);
  for (let presses = 0; presses < 3; presses++) await page.getByTitle("Speed").click();
  await page.getByLabel("Examples").selectOption("flush-before-ack");
  await expect(page.getByRole("button", { name: "Play" })).toBeVisible({ timeout: 60_000 });
  await expect(page.locator(".caption")).toContainText("An acknowledged write is lost");
  await press(page, "Ensemble…");
  await press(page, "Start over");
  await expect(page.locator(".breaches .visible")).toHaveCount(0);
});

test("the page replays what chaos has shrunk", async ({ page }) => {
  const { stdout } = spawnSync(process.env.ZOOSCOPE_BIN, ["chaos", "--seeds", "0..100", "--break", "truncate"]);
  await open(page);
  await upload(page, stdout);
  await expect(page.locator(".breaches")).toContainText("truncate is off");
  await toEnd(page);
  await expect(page.locator(".breaches .visible")).toContainText("Two clients are told different histories");
});

test("a file that cannot be read is named as such, and the run is kept", async ({ page }) => {
  await open(page);
  await upload(page, Buffer.from([0xff, 0xfe, 0x73, 0x00]));
  await expect(page.locator(".caption")).toContainText("not UTF-8");
  await upload(page, Buffer.from("servers 3\ncrsh s1\n"));
  await expect(page.locator(".said")).toContainText("line 2: unknown statement");
  await expect(page.locator(".editor mark")).toHaveText("2");
  await expect(page.locator(".server")).toHaveCount(5);
});

test("the chaos switch adds episodes as scenario lines, and mends all when switched off", async ({ page }) => {
  await openAtBoot(page);
  const [chaos, element] = [page.getByRole("switch", { name: "Chaos" }), page.locator("zoo-scope")];
  await chaos.click();
  await expect(chaos).toBeChecked();
  const lines = () => element.evaluate((scope) => (scope.seek("end"), scope.transcript.split("\n").length));
  await expect.poll(lines, { intervals: [100], timeout: 60_000 }).toBeGreaterThan(150);
  await press(page, "Pause");
  await element.evaluate((scope) => scope.exec("crash s1"));
  await chaos.click();
  await expect(page.locator(".server.down")).toHaveCount(0);
  await expect(page.getByRole("status")).toHaveText("✓ all guarantees hold");

  const transcript = await element.evaluate((scope) => scope.transcript);
  expect(execFileSync(process.env.ZOOSCOPE_BIN, ["run", "-"], { input: transcript, encoding: "utf8" })).toBe(transcript);
});
