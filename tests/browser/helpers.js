import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { test as base, expect } from "@playwright/test";

/** Fails any test whose page logs an error or throws. */
export const test = base.extend({
  page: async ({ page }, use) => {
    const errors = [];
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    page.on("pageerror", (error) => errors.push(String(error)));
    await use(page);
    expect(errors).toEqual([]);
  },
});

export { expect };

export const link = (text, moment = "0-0-0") => `./#v1.${moment}.${deflateSync(text).toString("base64url")}`;

export async function open(page, path = "./#sandbox") {
  await page.goto(path);
  await page.evaluate(() => document.querySelector("zoo-scope").ready);
}

/** Pauses the app at its first step, so that what follows does not depend on how long the page took to load. */
export async function openAtBoot(page) {
  // At once, so that no step has been seen that a later action would branch off from. A reload is left alone.
  await page.addInitScript(() => {
    addEventListener("DOMContentLoaded", async () => {
      const app = document.querySelector("zoo-scope[data-page]");
      if (app && location.hash === "#sandbox" && !window.name) {
        window.name = "opened";
        await app.ready;
        app.pause();
      }
    });
  });
  await open(page);
  await expect(page.getByRole("button", { name: "Play", exact: true })).toBeVisible();
}

/** Replaces the page's element with one that has this scenario. */
export async function mount(page, scenario, attributes = []) {
  await open(page, "examples/figure.html");
  await page.evaluate(
    ([text, names]) => {
      const element = document.createElement("zoo-scope");
      names.forEach((name) => element.setAttribute(name, ""));
      element.textContent = text;
      document.querySelector("main").replaceWith(element);
      return element.ready.catch(() => {});
    },
    [scenario, attributes],
  );
}

export function press(page, name) {
  return page.getByRole("button", { name, exact: true }).click();
}

export const tab = (page, name) => page.getByRole("tab", { name, exact: true }).click();

/** What the element says of the moment shown. */
export const state = (page) => page.locator("zoo-scope").evaluate(({ view, caption, transcript }) => ({ view, caption, transcript }));

/** Runs lines at the moment shown, and stays paused at their end. */
export const exec = (page, lines) => page.locator("zoo-scope").evaluate((element, text) => (element.pause(), element.exec(text)), lines);

/** The text of the file that an action saves. */
export async function saved(page, action) {
  const [download] = await Promise.all([page.waitForEvent("download"), action()]);
  return readFileSync(await download.path(), "utf8");
}

/** Clicks Step until the caption on the page matches. */
export async function stepTo(page, pattern) {
  const found = await page.locator(".theatre").evaluate(async (theatre, source) => {
    const [element, caption, seen] = [theatre.getRootNode().host, theatre.querySelector(".caption"), []];
    for (let steps = 0; steps < 400; steps++) {
      theatre.querySelector('[aria-label="Step"]').click();
      // Pausing ends the glide to the step, which would take a third of a second each time.
      element.pause();
      while (caption.textContent !== element.caption) await new Promise((resolve) => setTimeout(resolve));
      seen.push(caption.textContent);
      if (new RegExp(source).test(seen.at(-1))) break;
    }
    return seen;
  }, pattern.source);
  await expect(page.locator(".caption"), found.slice(-5).join("\n")).toHaveText(pattern);
}
