// Someone else's page, with figures in it.
import { expect } from "./helpers.js";

export const ELECTION = "servers 3\nuntil leader\nmark start\ncrash leader\nuntil leader";
export const WRITE = "client alice s1\nalice> create /x 1";
export const GAP = '<div style="height: 5000px"></div>';

export const tag = (text, attributes = "") => `<zoo-scope ${attributes}>\n${text}\n</zoo-scope>`;
export const html = (body, lang = "en") =>
  `<!doctype html><html lang="${lang}"><meta charset="utf-8"><link rel="icon" href="icon.svg"><script src="zooscope.js"></script><body>${body}`;

/** Opens it beside the files of dist/. */
export async function host(page, body, { policy, lang } = {}) {
  const headers = { "content-type": "text/html", ...(policy && { "content-security-policy": policy }) };
  await page.route("**/host.html*", (route) => route.fulfill({ headers, body: html(body, lang) }));
  await page.goto("host.html?q=1#top");
  return page.locator("zoo-scope");
}

export function requestsOf(page) {
  const urls = [];
  page.on("request", (request) => urls.push(request.url()));
  return urls;
}

export const ready = (figures) => figures.evaluateAll((elements) => Promise.all(elements.map((element) => element.ready)));
export const heights = (figures) => figures.evaluateAll((elements) => elements.map((element) => element.offsetHeight));
export const expectScheme = (figure, scheme) => expect(figure.locator(".figure")).toHaveCSS("color-scheme", scheme);
