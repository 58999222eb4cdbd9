// The data of the report, and small helpers. Text from files is only ever added as text nodes.
// page.cpp joins the page's modules by dropping their imports, so each of those is one line.

/**
 * @typedef {{left: number, top: number, right: number, bottom: number}} Bounds
 * @typedef {{width: number, height: number, url: string, opaque_url: string, deep_urls: string[], crop: Bounds | null}} Picture
 * @typedef {"expected" | "actual" | "diff"} Role
 *
 * @typedef {object} Comparison
 * @property {Bounds | null} bounds
 * @property {{x: number, y: number, delta: number, expected: number[], actual: number[]} | null} worst
 * @property {{expected: number[], actual: number[]} | null} worst_in_16_bits
 * @property {number} differing_pixels
 * @property {number} mean_error
 * @property {number | null} psnr
 *
 * @typedef {object} View One result: a scene, one view of its turntable, or a submission.
 * @property {string} name
 * @property {string} label
 * @property {number | null} [view]
 * @property {string} outcome
 * @property {string} summary
 * @property {string} scene
 * @property {string} reference
 * @property {string | null} [actual]
 * @property {string | null} [accept]
 * @property {string} [only] The option that selects its scene.
 * @property {string} [digest]
 * @property {{file: string, message: string}[]} warnings
 * @property {Comparison | null} [comparison]
 * @property {{summary: string}[]} objects
 * @property {{summary: string}[]} surfaces
 * @property {string[]} changes
 * @property {string[] | null} [changed_files]
 * @property {Partial<Record<Role | "refitted" | "thumbnail", Picture>>} pictures
 *
 * @typedef {object} Suite A run of the tests, or a class.
 * @property {string} title
 * @property {string} verdict
 * @property {boolean} passed
 * @property {string} summary
 * @property {Record<string, string>} kinds The name of each outcome, the worst first.
 * @property {string} [only_heading] With it, the results are one list in their own order.
 * @property {string} [command]
 * @property {string | null} [accept]
 * @property {{shared: boolean, summary: string, scenes: string[]}[]} groups
 * @property {View[]} scenes
 */

/** @type {Suite} */
export const SUITE = JSON.parse(document.querySelector("#data")?.textContent ?? "");
export const KINDS = SUITE.kinds;

// A result leaves out what it does not have.
const BLANK = { scene: "", changes: [], warnings: [], objects: [], surfaces: [], pictures: {} };
SUITE.scenes = SUITE.scenes.map((view) => ({ ...BLANK, ...view }));

/** @type {(parent: ParentNode, selector: string) => HTMLElement} */
export const find = (parent, selector) => /** @type {HTMLElement} */ (parent.querySelector(selector));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/** @param {string} id */
export function fromTemplate(id) {
  const template = /** @type {HTMLTemplateElement} */ (find(document, `template#${id}`));
  return document.importNode(find(template.content, "*"), true);
}

/** @param {string} title @param {string} command */
export function commandLine(title, command) {
  const line = fromTemplate("command");
  const button = find(line, "button");
  find(line, "span").textContent = title;
  find(line, "code").textContent = command;
  button.hidden = !navigator.clipboard;
  button.onclick = async () => {
    await navigator.clipboard.writeText(command);
    button.textContent = "Copied";
  };
  return line;
}
