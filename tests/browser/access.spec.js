import axe from "axe-core";
import { exec, expect, openAtBoot, press, tab, test } from "./helpers.js";

const STORY = "client alice s1\nclient bob s2\nbob> stat -w /x\nalice> create /x 1\nalice> lock /l\nbob> lock /l &\ncrash s3\nalice> set /x 2 &\nuntil s5 sends PROPOSAL";

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing serious in the ${colorScheme} theme`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await openAtBoot(page);
    await page.evaluate(axe.source);
    const faults = [];
    const audit = async (where) => {
      const { violations } = await page.evaluate(() => window.axe.run());
      const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
      faults.push(...serious.flatMap(({ id, nodes }) => nodes.map((node) => `${where}: ${id}: ${node.html.slice(0, 120)}`)));
    };
    await audit("at boot");
    await exec(page, STORY);
    await press(page, "Step back");
    await press(page, "Crash holder");
    await audit("with clients");
    for (const [name, side] of [["Sequence diagram", "1:3"], ["Events", "s5 Leader"], ["By hand", "Partition…"], ["Scenario", "Ensemble…"], ["Logs", "Share this moment"]]) {
      await press(page, side);
      await tab(page, name);
      await audit(name);
    }
    await page.getByLabel("Examples").selectOption("truncate");
    await page.keyboard.press("Escape");
    await page.locator("zoo-scope").evaluate((element) => (element.pause(), element.seek("end")));
    await audit("with a guarantee broken");
    await press(page, "Present");
    await audit("presenting");
    expect(faults.slice(0, 10)).toEqual([]);
  });
}

test("the keyboard alone crashes a server and steps on", async ({ page }) => {
  await openAtBoot(page);
  const tabTo = async (name) => {
    const target = page.getByRole("button", { name, exact: true });
    for (let presses = 0; presses < 120 && !(await target.evaluate((node) => node.matches(":focus"))); presses++) await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
  };
  await tabTo("s2 Looking");
  await tabTo("Crash");
  await expect(page.locator(".caption[aria-live=polite]")).toContainText("s2 crashes");
  await tabTo("Step");
  await expect(page.locator(".caption")).not.toContainText("s2 crashes");
});

for (const width of [375, 768]) {
  test(`at ${width} px the page does not scroll sideways`, async ({ page }) => {
    await page.setViewportSize({ width, height: 800 });
    await openAtBoot(page);
    await exec(page, STORY);
    await press(page, "Menu");
    for (const name of ["Sequence diagram", "Events", "By hand", "Scenario", "Logs"]) {
      await tab(page, name);
      expect(await page.evaluate(() => document.documentElement.scrollWidth), name).toBe(width);
    }
  });
}
