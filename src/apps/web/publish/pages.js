// Turns the project's Markdown into the site's pages.
import { posix } from "node:path";
import { Marked } from "marked";

/** A live figure is a comment, so that other readers of the Markdown show nothing for it. */
const LIVE = /^<!-- live (\{.*\}) -->\s*$/s;

const NAVIGATION = {
  Lessons: "docs/lessons/index.html",
  Viewer: "viewer/",
  Assignment: "docs/assignment/index.html",
  Diagnose: "diagnose.html",
};

/** @param {string} text */
export const escaped = (text) => text.replace(/[&<>"]/g, (letter) => `&#${letter.charCodeAt(0)};`);

/** As GitHub names a heading, so that the same links work. @param {string} heading */
const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");

/**
 * @typedef {object} Site
 * @property {(path: string) => string | undefined} publish Takes a path from the top of the
 *   checkout. Gives its place in the site, unless it can have none.
 * @property {(folder: string) => string} publishZip Gives the place of a zip file of the folder.
 * @property {(place: string) => number} widthOf Of a diagram, in pixels.
 * @property {(scene: string, settings: string[]) => void} useScene
 */

/** What a phone cannot show whole scrolls, and says so. @param {string} html @param {string} width */
const scrolling = (html, width) => `<span class="wide" style="--width: ${width}"><span>${html}</span></span>`;

/** Each line wraps with an indent, since one that is cut off can look whole. @param {string} text */
function codeBlock(text) {
  const lines = text.split("\n").map((line) => `<span>${escaped(line)}\n</span>`);
  return `<pre><code>${lines.join("")}</code></pre>\n`;
}

/**
 * @param {string} markdown
 * @param {string} place Of the page, in the site. Links start from that folder of the checkout.
 * @param {Site} site
 * @param {string} [script]
 */
export function pageOf(markdown, place, site, script) {
  const folder = posix.dirname(place);
  const top = "../".repeat(place.split("/").length - 1);
  let title = "";

  const marked = new Marked({
    walkTokens(token) {
      if (token.type !== "link" && token.type !== "image") return;
      const [, path, rest] = /^([^#?]*)(.*)$/.exec(token.href) ?? [];
      if (path === "" || /^\w+:/.test(path)) return;
      const target = site.publish(posix.join(folder, decodeURI(path)));
      token.href = target === undefined ? "" : top + target + rest;
    },
    renderer: {
      link({ href, tokens }) {
        return href === "" && this.parser.parseInline(tokens);
      },
      image({ href, text }) {
        if (!href.endsWith(".svg")) return false;
        // At four fifths of their size, the labels are about 11 pixels high.
        const width = Math.round(0.8 * site.widthOf(href.slice(top.length)));
        return scrolling(`<img src="${escaped(href)}" alt="${escaped(text)}">`, `${width}px`);
      },
      code: ({ text }) => codeBlock(text),
      table({ header, rows, align }) {
        // On a phone, a row that is too long becomes a list in which each cell has its heading.
        const lengthOf = (/** @type {typeof header} */ row) => row.map(({ text }) => text).join("").length;
        const isLong = header.length > 2 && [header, ...rows].some((row) => lengthOf(row) > 30);
        /** @type {(tag: string, row: typeof header) => string} */
        const rowOf = (tag, row) => {
          const cells = row.map(({ tokens }, k) => {
            const heading = escaped(header[k].text.replaceAll("`", ""));
            const side = align[k] === "right" ? ' class="right"' : "";
            return `<${tag} data-heading="${heading}"${side}>${this.parser.parseInline(tokens)}</${tag}>`;
          });
          return `<tr>${cells.join("")}</tr>\n`;
        };
        const body = rows.map((row) => rowOf("td", row)).join("");
        return `<table${isLong ? ' class="long"' : ""}><thead>${rowOf("th", header)}</thead><tbody>${body}</tbody></table>\n`;
      },
      heading({ depth, text, tokens }) {
        title ||= text;
        return `<h${depth} id="${anchorOf(text)}">${this.parser.parseInline(tokens)}</h${depth}>\n`;
      },
      html({ text }) {
        if (text.trim() === "<!-- download -->") {
          return `<p><a class="start" href="${top}${site.publishZip(folder)}" download>Download the kit</a></p>\n`;
        }
        const json = LIVE.exec(text)?.[1];
        if (!json) return false;
        const { scene, settings = [], controls = [] } = JSON.parse(json);
        site.useScene(scene, settings);
        for (const { key, choices, min, max } of controls) {
          for (const value of choices ? Object.values(choices) : [min, max]) {
            site.useScene(scene, [...settings, `${key}=${value}`]);
          }
        }
        script = "figure.js";
        return `<figure data-live="${escaped(json)}"><p class="loading">Loading the figure…</p></figure>\n`;
      },
    },
  });
  const body = marked.parse(markdown);
  const links = Object.entries(NAVIGATION).map(([name, to]) => `<a href="${top}${to}">${name}</a>`);
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escaped(title)} · gouraud</title>
<link rel="icon" href="${top}viewer/icon.svg">
<link rel="stylesheet" href="${top}viewer/theme.css">
<link rel="stylesheet" href="${top}viewer/site.css">
${script ? `<script type="module" src="${top}viewer/${script}"></script>` : ""}
</head>
<body>
<nav><a href="${top}index.html"><img src="${top}viewer/icon.svg" alt="">gouraud</a>${links.join("")}</nav>
<main>
${body}</main>
</body>
</html>
`;
}
