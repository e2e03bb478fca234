// Checks that the front page's and the manual's tests share.
import axe from "axe-core";

export async function seriousFindings(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run());
  const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
  return serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 120)}`));
}

export const overflow = (page) => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);

export const PHONE = { width: 390, height: 844 };
