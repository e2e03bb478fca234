// Whatever the user has typed or done in the sandbox takes effect, or stays where they can get it back.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { exec, expect, link, open, openAtBoot, press, saved, state, tab, test } from "./helpers.js";

const editor = (page) => page.getByLabel("The scenario's text");
const runs = (page) => page.locator(".runs button:not(.forget)");
const example = (page, index) => page.getByLabel("Examples").selectOption({ index });
const ready = (page) => page.evaluate(() => document.querySelector("zoo-scope").ready);

async function type(page, line) {
  await page.getByLabel("Console").fill(line);
  await page.getByLabel("Console").press("Enter");
}

async function edit(page, line) {
  await tab(page, "Scenario");
  await editor(page).focus();
  await expect(page.getByRole("button", { name: "Play", exact: true })).toBeVisible();
  await editor(page).fill(`${await editor(page).inputValue()}${line}\n`);
}

async function reload(page) {
  await page.reload();
  await ready(page);
}

async function reloadInTheCourse(page) {
  await page.getByRole("link", { name: "Course" }).click();
  await reload(page);
  await page.getByRole("link", { name: "Sandbox", exact: true }).click();
  await expect(page.getByLabel("Console")).toBeVisible();
}

/** The Scenario tab of every run. */
async function texts(page) {
  await tab(page, "Scenario");
  const all = [];
  for (const run of await runs(page).all()) {
    await run.click();
    await expect(run).toHaveAttribute("aria-current", "true");
    await expect(page.locator(".caption")).not.toContainText("Running ahead");
    all.push(await editor(page).inputValue());
  }
  return all.length > 0 ? all : [await editor(page).inputValue()];
}

test("a line that takes time is not dropped for the next, typed or pressed", async ({ page }) => {
  await openAtBoot(page);
  await type(page, "client bob");
  await type(page, "wait 5s");
  await press(page, "Write");
  await type(page, "crash s1");
  expect((await state(page)).transcript).toMatch(/client bob &\n[^]*alice> create \/x 1 &\nwait 5s\n[^]*crash s1\n/);
  await expect(runs(page)).toHaveCount(0);
});

test("typing does not cut the queue for the lock short", async ({ page }) => {
  await openAtBoot(page);
  await press(page, "Queue for lock");
  await type(page, "alice> create /x");
  await page.locator("zoo-scope").evaluate((element) => element.seek("end"));
  expect((await state(page)).transcript).toMatch(/create \/x &[^]*bob> lock[^]*carol> lock/);
});

test("an edit stays with its own run, whatever is done next", async ({ page }) => {
  await openAtBoot(page);
  await edit(page, "say first");
  await press(page, "Write");
  await expect(editor(page)).toHaveValue(/create \/x/);
  await edit(page, "say second");
  await example(page, 1);
  await edit(page, "say third");
  await page.getByLabel("Open…").setInputFiles({ name: "bad.zk", mimeType: "text/plain", buffer: Buffer.from("crsh fourth\n") });
  await expect(editor(page)).toHaveValue("crsh fourth\n");
  await expect(page.getByRole("img", { name: "Has an edit" })).toHaveCount(4);
  await reload(page);
  expect((await texts(page)).map((text) => text.match(/first|second|third|fourth/g))).toEqual([["first"], ["second"], ["third"], ["fourth"]]);
});

test("a forgotten run and a discarded edit can be brought back, and Share says what it leaves out", async ({ page }) => {
  await openAtBoot(page);
  await edit(page, "say mine");
  await press(page, "Discard edits");
  await expect(editor(page)).not.toHaveValue(/mine/);
  await press(page, "Bring back edits");
  await press(page, "Share this moment");
  await expect(page.getByText("Your edit is not in the link")).toBeVisible();
  await example(page, 1);
  await expect(page.getByText("is kept in Run 1")).toBeVisible();
  await press(page, "Forget Run 1");
  await press(page, "Bring back Run 1");
  expect((await texts(page)).map((text) => text.includes("say mine"))).toEqual([true, false]);
});

test("a name cannot reorder the text around it", async ({ page }) => {
  await openAtBoot(page);
  await exec(page, "client alice\nalice> create /ab\u202ecd hello\nalice> ls /");
  await page.locator("zoo-scope").evaluate((element) => element.seek("end"));
  for (const name of ["Logs", "Sequence diagram", "Events"]) {
    await tab(page, name);
    await expect(page.locator(".records")).toContainText("/ab\ufffdcd");
    await expect(page.locator(".app")).not.toContainText("\u202e");
  }
});

test("a reload keeps the run, the speed, the tab, chaos and an unsent line, even from the course", async ({ page }) => {
  await openAtBoot(page);
  await exec(page, "until leader\nsay kept");
  await page.getByRole("switch", { name: "Chaos" }).click();
  await press(page, "Speed 1×");
  await tab(page, "Events");
  await page.getByLabel("Console").fill("create /unsent");
  for (const leave of [reload, reloadInTheCourse]) {
    await leave(page);
    await expect(page.getByRole("switch", { name: "Chaos" })).toBeChecked();
    await expect(page.getByRole("button", { name: "Speed 2×" })).toBeVisible();
    await expect(page.getByRole("tab", { name: "Events" })).toHaveAttribute("aria-selected", "true");
    await expect(page.getByLabel("Console")).toHaveValue("create /unsent");
    await expect.poll(async () => (await state(page)).transcript).toContain("say kept");
  }
});

test("a damaged link leaves the run, and says no more than that", async ({ page }) => {
  await openAtBoot(page);
  await exec(page, "say mine");
  await page.goto(link("servers 3\n").slice(0, -5));
  await expect(page.locator(".caption")).toHaveText(/^This link is damaged.*Ask for it again\.$/);
  expect((await state(page)).transcript).toContain("say mine");
});

test("the history entry of release f7203da opens with its edit", async ({ page }) => {
  await open(page, link("servers 4\n"));
  await page.evaluate(() => {
    const branch = { number: 1, title: "", link: location.hash.slice(1), furthest: 0, has_actions: true };
    history.pushState({ branches: [branch], current: 0, draft: "say stored\n" }, "");
    dispatchEvent(new HashChangeEvent("hashchange"));
  });
  await tab(page, "Scenario");
  await expect(editor(page)).toHaveValue("say stored\n");
});

test("every press of Share copies the link", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await openAtBoot(page);
  for (let presses = 0; presses < 2; presses++) {
    await page.evaluate(() => navigator.clipboard.writeText("something else"));
    await press(page, "Share this moment");
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain("#v1.");
  }
});

test("Start over goes back to the scenario of the link, also after a reload", async ({ page }) => {
  await open(page, link("servers 7\n"));
  await exec(page, "crash s1");
  await reload(page);
  await press(page, "Ensemble…");
  await press(page, "Start over");
  const { view, transcript } = await state(page);
  expect([view.servers.length, transcript.includes("crash")]).toEqual([7, false]);
});

test("a client that is added during a partition stays on its side", async ({ page }) => {
  await openAtBoot(page);
  await exec(page, "until leader\npartition s1 s2 | s3 s4 s5");
  await press(page, "Add client");
  await exec(page, "wait 30s");
  expect((await state(page)).transcript).toContain("partition alice | s3 s4 s5");
  expect((await state(page)).view.clients[0].state).not.toBe("SyncConnected");
});

test("a file that is saved while rewound passes `zooscope check`", async ({ page }, info) => {
  await openAtBoot(page);
  await exec(page, "client alice\nalice> create /x 1\nalice> get /x");
  await page.getByLabel("Timeline").fill("5");
  await tab(page, "Scenario");
  const text = await saved(page, () => press(page, "Save"));
  expect(text).toContain("alice> get /x\n#> 1\n");
  writeFileSync(info.outputPath("saved.zk"), text);
  execFileSync(process.env.ZOOSCOPE_BIN, ["check", info.outputPath("saved.zk")]);
});

for (const seed of [1, 2, 3]) {
  test(`random actions and reloads lose no line, with seed ${seed}`, async ({ page }) => {
    test.slow();
    let number = seed * 7919;
    const below = (count) => (number = (number * 48271) % 2147483647) % count;
    const [accepted, done] = [[], []];
    const name = () => `k${done.length}x`;
    /** A line is accepted once it has left the input. */
    const enter = async (lines) => {
      await type(page, lines);
      if ((await page.getByLabel("Console").inputValue()) === "") accepted.push(name());
    };
    const button = (name) => page.getByRole("button", { name }).first().click({ force: true });
    const actions = {
      say: () => enter(`say ${name()}`),
      create: () => enter(`create /${name()}`),
      client: () => enter(`client ${name()}`),
      wait: () => type(page, "wait 5s"),
      paste: () => enter(`wait 1s\nsay ${name()}`),
      edit: () => edit(page, `say ${name()}`).then(() => accepted.push(name())),
      runEdit: () => tab(page, "Scenario").then(() => editor(page).press("Control+Enter")),
      button: () => button([/^Write$/, /^Queue for lock$/, /^Crash leader$/, /^Restart/][below(4)]),
      move: () => button([/^Step back$/, /^Step$/, /^(Play|Pause)$/][below(3)]),
      chaos: () => page.getByRole("switch", { name: "Chaos" }).click(),
      example: () => example(page, 1 + below(3)),
      otherRun: async () => (await runs(page).count()) > 0 && runs(page).nth(below(await runs(page).count())).click(),
      reload: () => reload(page),
      course: () => reloadInTheCourse(page),
    };
    await openAtBoot(page);
    for (const kinds = Object.keys(actions); done.length < 45; ) {
      done.push(kinds[below(kinds.length)]);
      await actions[done.at(-1)]();
    }
    await reload(page);
    const kept = (await texts(page)).join("");
    expect(accepted.length).toBeGreaterThan(5);
    expect(accepted.filter((name) => !kept.includes(name)), done.join(" ")).toEqual([]);
  });
}
