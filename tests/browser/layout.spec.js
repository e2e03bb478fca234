import { expect, mount, test } from "./helpers.js";

const STORY = `client alice s1 s2
client bob s2 s1
client carol s3 s1
bob> stat -w /x
alice> create /x 1
alice> lock /locks
bob> lock /locks &
carol> lock /locks &
wait 1s
alice> unlock /locks
crash leader
wait 4s`;

for (const [servers, language] of [[3, "en"], [5, "en"], [5, "zh"], [9, "en"]]) {
  test(`with ${servers} servers in ${language}, nothing overlaps or is cut off at any step`, async ({ page }) => {
    await mount(page, `servers ${servers}\n${STORY}`, ["app"]);
    await page.locator("zoo-scope").evaluate((element, tag) => (element.lang = tag), language);
    await page.addStyleTag({ content: "zoo-scope { position: fixed; inset: 0 }" });
    await page.emulateMedia({ reducedMotion: "reduce" });
    const { faults, steps } = await page.locator("zoo-scope").evaluate(async (element) => {
      const root = element.shadowRoot;
      const all = (selector) => [...root.querySelectorAll(selector)];
      const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
      const within = (a, b) => a.left >= b.left - 1 && a.right <= b.right + 1 && a.top >= b.top - 1 && a.bottom <= b.bottom + 1;
      const box = (node) => node.getBoundingClientRect();
      element.pause();
      await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));

      const faults = [];
      const steps = Number(root.querySelector("input[type=range]").max);
      for (let step = 0; step <= steps; step++) {
        element.seek(step);
        while (root.querySelector(".controls").dataset.step !== String(step)) await new Promise((resolve) => setTimeout(resolve));
        const report = (what, ...nodes) => faults.push(`step ${step}: ${what}: ${nodes.map((node) => node.parentNode.textContent).join(" / ")}`);
        const solids = all(".actor .body, .actor .note, .pill, .plate");
        solids.forEach((a, index) => {
          if (!within(box(a), box(root.querySelector(".stage")))) report("off the stage", a);
          const others = solids.slice(0, index).filter((b) => !a.closest(".actor") || a.closest(".actor") !== b.closest(".actor"));
          others.filter((b) => overlap(box(a), box(b))).forEach((b) => report("overlap", a, b));
        });
        for (const frame of all(".client .body, .pill, .plate")) {
          const texts = [...frame.parentNode.querySelectorAll("text:not(.note)")];
          if (!texts.every((text) => within(box(text), box(frame)))) report("text spills", frame);
        }
        all(".caption, .records .body").filter((node) => node.scrollHeight > node.clientHeight || node.scrollWidth > node.clientWidth).forEach((node) => report("cut off", node.firstChild));
      }
      return { faults, steps };
    });
    expect(steps).toBeGreaterThan(150);
    expect(faults.slice(0, 10)).toEqual([]);
  });
}
