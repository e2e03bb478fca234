import { readdirSync, readFileSync } from "node:fs";
import { exec, expect, link, mount, open, openAtBoot, press, saved, state, stepTo, tab, test } from "./helpers.js";

const caption = (page) => page.locator(".caption");
const actor = (page, name) => page.getByRole("button", { name, exact: true });

async function goTo(page, label) {
  await page.getByLabel("Go to…").focus();
  await page.getByLabel("Go to…").selectOption({ label });
}

test("a lecturer rewinds, crashes the leader, returns, and shares that moment", async ({ page, browser }) => {
  await openAtBoot(page);
  await goTo(page, "leader elected");
  await press(page, "Write");
  await stepTo(page, /alice sends create/);
  await goTo(page, "commit");
  await expect(caption(page)).toContainText("s5 commits it");

  await press(page, "Step back");
  await press(page, "Step back");
  const asked = await state(page);
  await press(page, "Crash leader");
  await goTo(page, "leader elected");
  await expect(caption(page)).toContainText(/s\d leads epoch 2/);
  const outcome = await state(page);

  await page.getByRole("button", { name: /^Run 1/ }).click();
  await expect(actor(page, "s5 Leader")).toBeVisible();
  expect(await state(page)).toEqual(asked);
  await press(page, "Share this moment");
  const address = await page.getByLabel("Link", { exact: true }).inputValue();

  const student = await (await browser.newContext()).newPage();
  await open(student, address);
  expect(await state(student)).toEqual(asked);
  await expect(actor(student, "Play")).toBeVisible();

  await test.step("a reload keeps both runs", async () => {
    await expect(page).toHaveURL(address);
    await page.reload();
    await expect(caption(page)).toHaveText(asked.caption);
    await page.getByRole("button", { name: /^Run 2 ?crash s5/ }).click();
    expect(await state(page)).toEqual(outcome);
  });
});

test("an election is stepped by hand, with guesses, and is a scenario like any other", async ({ page }) => {
  await openAtBoot(page);
  await press(page, "Ensemble…");
  await page.getByLabel("Voters").fill("４");
  await press(page, "Start a new run");
  await exec(page, "until leader\nwait 100ms");
  await tab(page, "By hand");
  await press(page, "New election");
  const desk = (name) => page.getByRole("article", { name });
  const choose = (name, what) => desk(name).getByRole("button", { name: what }).click();

  await page.getByLabel("Guess first").check();
  await choose("s1", "from s2: vote s2");
  await press(page, "keep its vote");
  await expect(page.locator(".said")).toContainText("No: it chose to switch its vote.");
  await expect(desk("s1").locator("caption")).toHaveText("switched by id");
  await choose("s3", "from s1: vote s1");
  await press(page, "keep its vote");
  await expect(page.locator(".said")).toContainText("Right.");
  await page.getByLabel("Guess first").uncheck();

  // Each link keeps its order, so a stale vote has to be delivered before the fresh one behind it.
  for (const [to, from, vote] of [[1, 3, 3], [2, 3, 3], [3, 1, 2], [3, 1, 3], [3, 2, 2], [3, 2, 3]]) await choose(`s${to}`, `from s${from}: vote s${vote}`);
  await expect(desk("s3").locator(".agrees")).toHaveCount(3);
  await choose("s3", "fire finalize");
  await expect(caption(page)).toContainText("s3 is elected");
  const { transcript } = await state(page);
  expect(transcript).toMatch(/deliver s2 s3\ndeliver s2 s3\nfire s3 finalize\n$/);
  await goTo(page, "there is a leader");
  await expect(actor(page, "s3 Leader")).toBeVisible();
  await expect(page.locator(".runs")).toHaveCount(0);
  expect(await page.evaluate(async (text) => (await Zooscope.load()).run(text), `${transcript}until leader\nstatus s3`)).toContain("#> s3 leader epoch 2");
});

test("links of every version open, and a bad one leaves a working page", async ({ page }) => {
  // Each as in a new tab, since a tab keeps its runs.
  await page.addInitScript(() => location.host && sessionStorage.clear());
  const folder = new URL("../links/", import.meta.url);
  for (const name of readdirSync(folder)) {
    const [fragment, time] = readFileSync(new URL(name, folder), "utf8").split("\n");
    await page.goto("about:blank");
    await open(page, `./${fragment}`);
    await expect.poll(async () => (await state(page)).view.time).toBe(Number(time));
  }
  for (const [address, words] of [
    [link("servers 3\nuntil leader\n").slice(0, -5), "This link is damaged"],
    [link("#".repeat(2 ** 20 + 1)), "more than 1 MB"],
    ["./#v9.whatever", "a later version"],
    [link("crsh s1"), "line 1: unknown statement"],
  ]) {
    await page.goto("about:blank");
    await open(page, address);
    await expect(caption(page)).toContainText(words);
    await press(page, "Step");
    await expect(caption(page)).toContainText("vote");
  }
});

test("the address is not written over a link that was just followed", async ({ page }) => {
  await openAtBoot(page);
  await page.clock.install();
  await page.locator("zoo-scope").evaluate(async (element) => {
    element.step();
    while (element.shadowRoot.querySelector(".controls").dataset.step === "0") await new Promise(requestAnimationFrame);
    // This sends no `hashchange`, as if that were still in the queue.
    history.pushState(null, "", "#course");
  });
  await page.clock.runFor(2000);
  await expect(page).toHaveURL(/#course$/);
});

test("a link to a distant moment does not freeze the tab, and can be stopped", async ({ page }) => {
  await open(page, link("servers 9\nwait 23h\n", "80000000000-0-0"));
  await expect(caption(page)).toContainText("Running ahead");
  await press(page, "Pause");
  await expect(caption(page)).toContainText("9 servers start");
});

test("links, messages and groups can be broken by touch", async ({ page }) => {
  await openAtBoot(page);
  await exec(page, "client alice s1\nhold s2 disk");
  await actor(page, "Link between s1 and s5").press("Enter");
  await page.getByRole("group", { name: "s5 → s1" }).getByRole("button", { name: "Hold" }).click();
  await press(page, "Write");
  await stepTo(page, /s5 commits it/);
  await page.locator(".message.stalled", { hasText: "PROPOSAL" }).click();
  await expect(page.locator(".sheet")).toContainText("zxid1:2 = 0x100000002");
  await press(page, "Deliver");

  await press(page, "Partition…");
  for (const name of ["s1", "s2", "alice"]) await page.getByRole("checkbox", { name }).check();
  await press(page, "Split");
  await expect(page.locator(".wall.bricks")).toHaveAttribute("d", /^(M[\d. ]+L[\d. ]+){2,}$/);
  expect((await state(page)).transcript).toMatch(/hold s5 s1\n[^]*deliver s5 s1\npartition s1 s2 alice \| s3 s4 s5\n$/);
  await press(page, "Heal");
  await expect(page.locator(".wall")).toHaveCount(0);
});

test("inspectors mark what the last step changed, and the tree its differences from the leader", async ({ page }) => {
  await openAtBoot(page);
  await exec(page, "client alice s5\nalice> create /old 1 world:anyone:rw\nalice> get -w /old\nhold s5 s1\nalice> create /new 1 &");
  await actor(page, "s5 Leader").click();
  await stepTo(page, /the creation of \/new/);
  await expect(page.locator(".sheet .changed")).toContainText(["not flushed1", "1:3 +/newACK 0/3"]);
  await stepTo(page, /Created \/new/);
  await page.getByRole("combobox", { name: "Tree as seen by" }).selectOption("s1");
  await expect(page.locator(".tree li", { hasText: "new" })).toContainText("only on the leader");
  await page.locator(".tree").getByRole("button", { name: "old" }).click();
  await expect(page.locator(".sheet")).toContainText(/rwworld:anyone.*aliceData, on s5/);

  await exec(page, "alice> lock /l\npause alice\nuntil alice is expired\nwait 1s");
  await actor(page, "alice holds the lock").click();
  await expect(page.locator(".sheet")).toContainText(/It believessessionSyncConnected.*holds the lockThe truthsessionended.*gone/);
});

test("picking a write marks its path", async ({ page }) => {
  await openAtBoot(page);
  await exec(page, "client alice s1\nclient bob s2\nbob> stat -w /<i>&\nalice> create /<i>& 1\nsay <script>&");
  await page.locator(".logs").getByRole("button", { name: "1:3" }).click();
  await expect(page.locator(".path li").first()).toContainText("alice sends create /<i>&");
  await expect(page.locator(".path li", { hasText: "bob is told: NodeCreated" })).toHaveCount(1);
  await tab(page, "Sequence diagram");
  await expect(page.locator(".traced .words", { hasText: /create|PROPOSAL|COMMIT|NodeCreated|reply/ })).toHaveCount(6);

  await page.locator(".whole").getByRole("button", { name: /commits it/ }).last().click();
  await expect(caption(page)).toContainText("1:3, so s5 commits it");
  await tab(page, "Events");
  await page.getByRole("searchbox").fill("S2 fires");
  await expect(page.locator(".events li")).toHaveText([/s2 fires bob's watch/]);
});

test("the scenario is edited as text, with a mistake on its line, and saved", async ({ page }) => {
  await openAtBoot(page);
  await exec(page, "until leader");
  await tab(page, "Scenario");
  const editor = page.getByLabel("The scenario's text");
  await editor.fill("servers 3\nuntil leader\ncrash s9\n");
  await expect(page.locator(".editor mark")).toHaveText("3");
  await expect(actor(page, "Run")).toBeDisabled();
  await page.reload();
  await expect(editor).toHaveValue(/crash s9/);

  await editor.fill("servers 3\nuntil leader\nstatus s3\n");
  await editor.press("Control+Enter");
  await expect(page.locator(".server")).toHaveCount(3);
  await expect(page.locator(".runs li")).toHaveCount(2);
  await page.locator("zoo-scope").evaluate((element) => (element.pause(), element.seek("end")));
  await expect(editor).toHaveValue(/#> s3/);
  expect(await saved(page, () => press(page, "Save"))).toBe("servers 3\nuntil leader\nstatus s3\n#> s3 leader epoch 1\n");
});

test.describe("in a Chinese browser", () => {
  test.use({ locale: "zh-CN" });

  test("the page is in Chinese, errors too, and the switch keeps the run", async ({ page }) => {
    await open(page);
    await exec(page, "client alice\nalice> create /x 1");
    await expect(page.locator("html")).toHaveAttribute("lang", "zh-CN");
    await page.locator(".console textarea").fill("crsh s1");
    await page.keyboard.press("Enter");
    await expect(page.locator(".remarks")).toContainText("未知的语句");
    const before = await state(page);
    expect(before.caption).toMatch(/\p{Script=Han}/u);
    await press(page, "English");
    await expect(caption(page)).toContainText("alice gets the answer");
    expect((await state(page)).view).toEqual(before.view);
    await page.reload();
    await expect(actor(page, "中文")).toBeVisible();
  });
});

test("a clicker drives the presenter's mode", async ({ page }) => {
  await openAtBoot(page);
  const size = () => caption(page).evaluate((node) => parseFloat(getComputedStyle(node).fontSize));
  const normal = await size();
  await press(page, "Present");
  await expect(page.locator(".console")).toHaveCount(0);
  expect(await size()).toBeGreaterThan(1.5 * normal);
  await page.keyboard.press("PageDown");
  await expect(caption(page)).toContainText("switches its vote");
  await page.keyboard.press("PageUp");
  await expect(caption(page)).toContainText("5 servers start");
  await page.keyboard.press("Escape");
  await expect(page.locator(".console")).toHaveCount(1);
});

test("a presenter can crash any server, and split the network", async ({ page }) => {
  await openAtBoot(page);
  await exec(page, "until leader\nwait 100ms");
  await press(page, "Present");
  await page.getByRole("button", { name: "s2 Follower" }).click();
  await page.locator(".sheet").getByRole("button", { name: "Crash", exact: true }).click();
  expect((await state(page)).transcript).toContain("crash s2");
  await press(page, "Partition…");
  await page.getByRole("checkbox", { name: /^s5/ }).press("Space");
  await expect(page.getByRole("checkbox", { name: /^s5/ })).toBeChecked();
  await page.keyboard.press("Escape");
  await expect(page.locator(".sheet")).toHaveCount(0);
  await expect(page.locator(".presenting")).toHaveCount(1);
});

test("with reduced motion nothing plays by itself, and a step is taken at once", async ({ page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await open(page);
  await expect(actor(page, "Play")).toBeVisible();
  const stepped = await page.locator("zoo-scope").evaluate((element) => {
    const before = element.caption;
    element.shadowRoot.querySelector('[aria-label="Step"]').click();
    return element.caption !== before;
  });
  expect(stepped).toBe(true);
});

test("after a panic the page says so, and offers the scenario", async ({ page }) => {
  await mount(page, "servers 3\nuntil leader\nmark start", ["app"]);
  page.removeAllListeners("pageerror");
  // Yew panics if it cannot make an element. The click is in the same task, so that no other redraw panics first.
  await page.getByRole("button", { name: "Add client", exact: true }).evaluate((button) => {
    document.createElementNS = () => {
      throw new Error("no more elements");
    };
    button.click();
  });
  await expect(page.getByRole("alert")).toContainText("has hit a bug of its own");
  expect(await saved(page, () => page.getByRole("link", { name: "Save the scenario" }).click())).toMatch(/^servers 3\n[^]*client alice/);
});

test("the clicker still works after a button has made itself unavailable", async ({ page }) => {
  await openAtBoot(page);
  await exec(page, "until leader");
  await press(page, "Present");
  await press(page, "Crash leader");
  const { caption } = await state(page);
  await page.keyboard.press("PageDown");
  await expect(page.locator(".caption")).not.toHaveText(caption);
});

test("a partition's side is picked on the stage, and a closed inspector gives the focus back", async ({ page }) => {
  await openAtBoot(page);
  await exec(page, "until leader");
  const server = (id) => page.locator(".stage").getByRole("button", { name: new RegExp(`^${id}\\b`) }).last();
  await server("s5").press("Enter");
  await page.keyboard.press("Escape");
  await expect(server("s5")).toBeFocused();
  await press(page, "Partition…");
  for (const id of ["s5", "s1"]) await server(id).click();
  await expect(page.locator(".sheet")).toContainText("partition s1 s5 | s2 s3 s4");
});
