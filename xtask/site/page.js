// What all of the site's pages have in common.
import { readFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const dist = path.join(root, "dist");

/** @param {string} file From the repository's root. */
export const read = (file) => readFileSync(path.join(root, file), "utf8");

/**
 * @param {string} home The way from the page to the front page, which is empty on that page itself.
 * @param {string} [current] The address of the link that leads to this page.
 */
export function masthead(home, current) {
  const marked = read("www/site/masthead.html").replace(`href="{home}${current}"`, '$& aria-current="page"');
  return marked.replaceAll("{home}", home);
}

/**
 * Adds link-preview tags, made of the page's title and description. Most services need the picture's whole address.
 * @param {string} html
 * @param {string} page Its path in dist/.
 * @param {string} [site] The address of dist/, if it is known.
 */
export function withPreview(html, page, site = process.env.ZOOSCOPE_SITE) {
  const [title, description] = [/<title>(.+)<\/title>/, /name="description"\s+content="([^"]+)"/].map((pattern) => html.match(pattern)?.[1]);
  if (!title || !description) throw new Error(`${page} needs a title and a description`);
  const home = site ? site.replace(/\/*$/, "/") : "../".repeat(page.split("/").length - 1);
  const properties = {
    type: "website",
    site_name: "Zooscope",
    title,
    description,
    image: `${home}preview.png`,
    "image:alt": "Three servers copy a value, and one of them leads",
    ...(site ? { url: home + page.replace(/index\.html$/, "") } : {}),
  };
  const tags = Object.entries(properties).map(([name, content]) => `<meta property="og:${name}" content="${content}" />`);
  return html.replace("</head>", () => `  ${[...tags, '<meta name="twitter:card" content="summary_large_image" />'].join("\n    ")}\n  </head>`);
}
