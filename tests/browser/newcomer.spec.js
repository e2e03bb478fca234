import { expect, open, openAtBoot, press, stepTo, test } from "./helpers.js";

const actor = (page, name) => page.getByRole("button", { name, exact: true });
const labels = (page) => page.locator(".message .label");

test("the page starts electing by itself, and playback reaches a leader", async ({ page }) => {
  await open(page);
  await expect(page.locator(".server.looking")).toHaveCount(5);
  await expect(page.locator(".message.vote .payload").first()).toHaveText(/^s\d$/);
  await page.getByTitle("Speed").click();
  await page.getByTitle("Speed").click();
  await expect(page.locator(".crown")).toHaveCount(1, { timeout: 60_000 });
  await expect(actor(page, "s5 Leader")).toBeVisible();
});

test("a newcomer's whole path, by clicking", async ({ page }) => {
  await openAtBoot(page);
  await stepTo(page, /s5 leads epoch 1/);
  await stepTo(page, /hears UPTODATE/);

  await test.step("a write is forwarded, proposed, logged, acknowledged and committed", async () => {
    await press(page, "Write");
    await stepTo(page, /alice sends create \/x/);
    await stepTo(page, /s1 forwards alice's create to s5/);
    await expect(labels(page).filter({ hasText: "create" })).toHaveCount(1);
    await stepTo(page, /s5 gives zxid 1:2 to the creation of \/x/);
    await expect(page.locator(".message.proposal .head")).toHaveCount(4);
    await expect(page.locator(".message.proposal .payload").first()).toHaveText("/x = 1");
    await stepTo(page, /has 1:2 on disk, and only now sends its ACK/);
    await expect(page.locator(".logs .logged").first()).toHaveText("+/x");
    await stepTo(page, /2 of the 3 ACKs/);
    await expect(page.locator(".card")).toContainText("3 copies commit1:2 /x = 1");
    await expect(page.locator(".seat.answered")).toHaveCount(2);
    await stepTo(page, /s5 commits it/);
    await stepTo(page, /Created \/x/);
    await expect(page.locator(".tree")).toContainText("x1");
  });

  await test.step("a watch is set and fires", async () => {
    await press(page, "Watch");
    await stepTo(page, /bob gets the answer 1/);
    await expect(page.locator(".tree .tag.watch")).toHaveText("◉ bob");
    await press(page, "Write");
    await stepTo(page, /fires bob's watch: NodeDataChanged/);
    await expect(labels(page).filter({ hasText: "NodeDataChanged" })).toHaveCount(1);
    await stepTo(page, /bob is told/);
    await expect(page.locator(".tree .tag.watch")).toHaveCount(0);
  });

  const queue = ["alice", "bob", "carol"];
  await test.step("three clients queue for the lock, and it is handed on", async () => {
    await press(page, "Queue for lock");
    await stepTo(page, /is number 3 in the queue/);
    await expect(page.locator(".queue li")).toHaveText(["alice · holds", "bob", "carol"]);
    await expect(actor(page, `${queue[0]} holds the lock`)).toBeVisible();
    await press(page, "Unlock");
    await stepTo(page, new RegExp(`${queue[1]} holds the lock`));
    await expect(page.locator(".queue li")).toHaveText([`${queue[1]} · holds`, queue[2]]);
    await expect(actor(page, `${queue[2]} waits for ${queue[1]}`)).toBeVisible();
  });

  await test.step("the leader crashes, and the election is stepped through", async () => {
    await press(page, "Crash leader");
    await expect(page.locator(".caption")).toContainText("s5 crashes");
    await press(page, "Step");
    await expect(page.locator(".caption")).not.toContainText("s5 crashes");
    await press(page, "Step back");
    await expect(page.locator(".caption")).toContainText("s5 crashes");
    await stepTo(page, /switches its vote to s\d/);
    await expect(page.locator(".comparison")).toContainText("wins");
    await stepTo(page, /a quorum\. It waits 200 ms/);
    await expect(page.locator(".server:has(.timer.election) .note").first()).toContainText("last wait");
    await stepTo(page, /s4 leads epoch 2/);
    await expect(actor(page, "s5 down")).toBeVisible();
  });

  await test.step("the holder crashes, its session runs out, and the next client takes over", async () => {
    await press(page, "Crash holder");
    const holder = actor(page, `${queue[1]} crashed`);
    await expect(holder).toContainText(/session: 3\d s left/);
    await page.getByTitle("Speed").click();
    await page.getByTitle("Speed").click();
    await press(page, "Play");
    await expect(holder).toContainText(/session: 1?\d s left/, { timeout: 60_000 });
    await expect(actor(page, `${queue[2]} holds the lock`)).toBeVisible({ timeout: 60_000 });
    await expect(holder).toContainText("session expired");
    await expect(page.locator(".guide .done")).toHaveCount(6);
  });
});

test("buttons work in the middle of a commit, and the scenario that they write replays", async ({ page }) => {
  await openAtBoot(page);
  await press(page, "Write");
  await stepTo(page, /the creation of \/x/);
  await stepTo(page, /2 of the 3 ACKs/);
  await press(page, "Crash leader");
  await stepTo(page, /ConnectionLoss/);
  await stepTo(page, /alice is back/);
  await page.getByLabel("Console").fill("get /x");
  await page.keyboard.press("Enter");
  await stepTo(page, /alice gets the answer 1/);

  await page.getByRole("tab", { name: "Scenario" }).click();
  const scenario = await page.getByLabel("The scenario's text").inputValue();
  expect(scenario).toMatch(/alice> create \/x 1 &\nwait \d+us\n(#>.*\n)*crash s5\n/);
  expect(await page.evaluate(async (text) => (await Zooscope.load()).run(text), scenario)).toBe(scenario);
});

test("a mistake in the console is named, and the typing is kept", async ({ page }) => {
  await open(page);
  await page.getByLabel("Console").fill("crsh s1");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("did you mean `crash`?");
  await expect(page.getByLabel("Console")).toHaveValue("crsh s1");
});

test("a server that is clicked can be crashed and started", async ({ page }) => {
  await openAtBoot(page);
  await actor(page, "s2 Looking").click();
  await press(page, "Crash");
  await expect(actor(page, "s2 down")).toBeVisible();
  await press(page, "Start");
  await expect(page.locator(".caption")).toContainText("s2 starts from its disk");
});

test("the console takes a command before there is a client, and a statement in a client's tab", async ({ page }) => {
  await openAtBoot(page);
  for (const line of ["ls /", "alice> create /y 1", "crash s2"]) {
    await page.getByLabel("Console").fill(line);
    await page.keyboard.press("Enter");
    await expect(page.getByLabel("Console")).toHaveValue("");
    await page.getByRole("tab", { name: "alice" }).click();
  }
  await expect(actor(page, "s2 down")).toBeVisible();
  await stepTo(page, /Created \/y/);
  await expect(page.locator(".console")).toContainText("[zookeeper]");
});

test("another button does not cut short the queueing for the lock", async ({ page }) => {
  await openAtBoot(page);
  await press(page, "Queue for lock");
  await stepTo(page, /alice asks for the lock/);
  await press(page, "Crash leader");
  await page.locator("zoo-scope").evaluate((element) => (element.seek("end"), element.exec("wait 5s")));
  await expect(page.locator(".queue li")).toHaveCount(3);
});

test("the page says when there is no quorum", async ({ page }) => {
  await open(page);
  await page.locator("zoo-scope").evaluate((element) => element.exec("crash s1 s2 s3"));
  await expect(page.locator(".guide")).toContainText("There is no quorum: 2 of 5 voters are running, and it takes 3");
});
