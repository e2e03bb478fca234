// Renders the README and docs/ into dist/manual/.
import { cpSync, existsSync, readdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { slug } from "github-slugger";
import MarkdownIt from "markdown-it";
import anchor from "markdown-it-anchor";
import { dist, masthead, read, root, withPreview } from "./page.js";

/** Where the repository's other files can be read, as in `https://github.com/OWNER/NAME/blob/main`. */
const SOURCE = process.env.ZOOSCOPE_SOURCE;
const DESCRIPTION_MAX = 200;

// Headings get the ids that GitHub gives them, so that one link works in both places.
const markdown = new MarkdownIt().use(anchor, { slugify: slug, tabIndex: false, level: 1 });
const { escapeHtml } = markdown.utils;
const { rules } = markdown.renderer;

/** Each source with its page, in the order of the README's table. */
function pages() {
  const listed = [...read("README.md").matchAll(/^\| \[.+?\]\((.+?\.md)\)/gm)].map((match) => match[1]);
  const all = readdirSync(path.join(root, "docs")).flatMap((name) => (name.endsWith(".md") ? [`docs/${name}`] : []));
  const nameOf = (/** @type {string} */ file) => path.posix.basename(file.replace("/README.md", ""), ".md");
  const docs = [...listed, ...all].map((file) => /** @type {[string, string]} */ ([file, `${nameOf(file)}.html`]));
  return new Map([["README.md", "index.html"], ...docs, ["README.zh.md", "zh.html"]]);
}

/**
 * It begins at the first command, since the first election is the same in every example.
 * @param {string} scenario Its answers are comments, which a run ignores.
 */
function figure(scenario) {
  const marked = /^\s*mark start/m.test(scenario) ? scenario : scenario.replace(/^\w+> /m, "mark start\n$&");
  return `<zoo-scope>\n${escapeHtml(marked)}</zoo-scope>`;
}

rules.fence = (tokens, index) => {
  const { info, content } = tokens[index];
  const code = escapeHtml(content);
  const block = `<pre tabindex="0"><code>${info === "zk" ? code.replace(/^#&gt;.*/gm, "<samp>$&</samp>") : code}</code></pre>`;
  const scenario = scenarioIn(tokens[index]);
  if (!scenario) return block;
  // A reference page has a dozen, and its text should not be lost among them.
  const isFirst = tokens.findIndex(scenarioIn) === index;
  return `${block}<details class="run"${isFirst ? " open" : ""}><summary>Watch it run</summary>${figure(scenario)}</details>`;
};
rules.table_open = () => '<div class="table" tabindex="0"><table>';
rules.table_close = () => "</table></div>";

/** @param {{ type: string, info: string, content: string }} token */
function scenarioIn({ type, info, content }) {
  if (type !== "fence") return undefined;
  return info === "zk" ? content : info === "html" ? content.match(/^<zoo-scope>\n([^<]+)<\/zoo-scope>/m)?.[1] : undefined;
}

/**
 * Points a page's links and pictures at their places in the site.
 * @param {ReturnType<typeof markdown.parse>} inline
 * @param {string} file
 * @param {Map<string, string>} names
 */
function relink(inline, file, names) {
  inline.forEach((token, index) => {
    const attribute = token.type === "image" ? "src" : "href";
    const [address, fragment] = String(token.attrGet(attribute) ?? "").split("#");
    if (!address || /^\w+:/.test(address)) return;
    const target = path.posix.join(path.posix.dirname(file), address);
    if (!existsSync(path.join(root, target))) throw new Error(`${file} links to ${address}, which does not exist`);
    const elsewhere = names.get(target) ?? (SOURCE && `${SOURCE}/${target}`);
    if (token.type === "image") {
      cpSync(path.join(root, target), path.join(dist, "manual", path.basename(target)));
      token.attrSet("src", path.basename(target));
    } else if (elsewhere) {
      token.attrSet("href", elsewhere + (fragment ? `#${fragment}` : ""));
    } else {
      // With nowhere to lead, it only names the file.
      const close = inline.slice(index).find((later) => later.type === "link_close");
      Object.assign(token, { tag: "span", attrs: [["title", target]] });
      if (close) close.tag = "span";
    }
  });
}

/** @type {(file: string, names: Map<string, string>) => { title: string, description: string, sections: string[], body: string }} */
function render(file, names) {
  const tokens = markdown.parse(read(file), {});
  tokens.forEach((token) => relink(token.children ?? [], file, names));
  const wordsAfter = (/** @type {number} */ index) =>
    (tokens[index + 1].children ?? []).map((child) => (child.type === "softbreak" ? " " : child.content)).join("");
  const first = (/** @type {string} */ tag) => wordsAfter(tokens.findIndex((token) => token.tag === tag));
  const opening = first("p");
  const sections = tokens.flatMap((token, index) =>
    token.type === "heading_open" && token.tag === "h2" ? [`<li><a href="#${token.attrGet("id")}">${escapeHtml(wordsAfter(index))}</a></li>`] : [],
  );
  return {
    title: escapeHtml(first("h1")),
    description: escapeHtml(opening.length > DESCRIPTION_MAX ? opening.slice(0, DESCRIPTION_MAX).replace(/\s+\S*$/, "…") : opening),
    sections,
    body: markdown.renderer.render(tokens, markdown.options, {}),
  };
}

export function writeManual() {
  const names = pages();
  const labels = /** @type {Record<string, string>} */ ({ "index.html": "Overview", "zh.html": "中文简介" });
  const all = [...names].map(([file, name]) => ({ name, ...render(file, names) })).map((page) => ({ ...page, title: labels[page.name] ?? page.title }));
  for (const page of all) {
    const entry = (/** @type {typeof page} */ { name, title, sections }) =>
      name === page.name
        ? `<li><a href="${name}" aria-current="page">${title}</a>${sections.length ? `<ul>${sections.join("")}</ul>` : ""}</li>`
        : `<li><a href="${name}">${title}</a></li>`;
    /** @type {Record<string, string>} */
    const parts = {
      title: page.title,
      description: page.description,
      body: page.body,
      language: page.name === "zh.html" ? "zh-CN" : "en",
      masthead: masthead("../", page.name === "embedding.html" ? "manual/embedding.html" : "manual/index.html"),
      contents: all.map(entry).join(""),
    };
    const html = read("www/site/manual.html").replace(/\{(\w+)\}/g, (_, part) => parts[part]);
    writeFileSync(path.join(dist, "manual", page.name), withPreview(html, `manual/${page.name}`));
  }
}
