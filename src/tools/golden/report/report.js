// The list of results, with its search and its filters.
import { showCard } from "./card.js";
import { commandLine, find, KINDS, make, SUITE } from "./dom.js";

/** @typedef {import("./dom.js").Suite} Suite */
/** @typedef {import("./dom.js").View} View */

const KIND_ORDER = Object.keys(KINDS);

/** The results of one name, such as a scene's views: one row of the list. */
class Entry {
  /** @param {View[]} views */
  constructor(views) {
    /** @param {View} view */
    const pixels = (view) => view.comparison?.differing_pixels ?? 0;
    /** @param {View} view */
    const rank = (view) => KIND_ORDER.indexOf(view.outcome);
    this.views = views;
    this.worst = [...views].sort((a, b) => rank(a) - rank(b) || pixels(b) - pixels(a))[0];
    this.kind = this.worst.outcome;
    this.text = views.flatMap(searchedTexts).join("\n").toLowerCase();

    const whole = views.flatMap(({ pictures }) => pictures.thumbnail ?? pictures.diff ?? pictures.actual ?? []);
    const picture = whole.find((each) => !each.crop) ?? whole[0];
    this.row = make(
      "button",
      { type: "button", className: "row", title: this.worst.summary },
      picture ? make("img", { loading: "lazy", src: picture.url, alt: "" }) : make("i", {}),
      make("span", {}, this.worst.label),
      make("small", {}, `${KINDS[this.kind]}: ${this.worst.summary}`),
    );
  }
}

/** @param {View} view */
const searchedTexts = (view) => [
  ...[view.label, KINDS[view.outcome], view.outcome, view.summary, view.scene, view.reference],
  ...[view.actual ?? "", view.diagnosis ?? "", ...(view.changed_files ?? [])],
  ...[...view.surfaces, ...view.objects].map((place) => place.summary),
];

/** The entries under their headings, with the failures first. @param {Suite} suite */
function sectionsOf(suite) {
  /** @type {Map<string, View[]>} */
  const views = new Map();
  for (const view of suite.scenes) views.set(view.name, [...(views.get(view.name) ?? []), view]);
  const left = new Map([...views].map(([name, list]) => [name, new Entry(list)]));

  if (suite.only_heading) return [{ title: suite.only_heading, entries: [...left.values()], open: true }];

  const shared = suite.groups.filter((group) => group.file !== null);
  const sections = shared.map((group) => {
    const entries = group.scenes.flatMap((name) => left.get(name) ?? []);
    for (const name of group.scenes) left.delete(name);
    return { title: group.summary, entries, open: false };
  });
  for (const kind of KIND_ORDER) {
    const entries = [...left.values()].filter((entry) => entry.kind === kind);
    const open = kind !== "passed" || suite.groups.length === 0;
    if (entries.length > 0) sections.push({ title: `${KINDS[kind]} (${entries.length})`, entries, open });
  }
  return sections;
}

/**
 * The command for the entries that are shown, and for no other. Its digest is the sum of theirs.
 * @param {Suite} suite @param {Entry[]} all @param {Entry[]} shown
 */
function acceptLine(suite, all, shown) {
  /** @param {Entry} entry */
  const isAcceptable = (entry) => entry.views.some((view) => view.accept);
  const chosen = shown.filter(isAcceptable);
  if (chosen.length === 0 || !suite.accept) return [];
  if (chosen.length === all.filter(isAcceptable).length) {
    return [commandLine(`Accept all ${chosen.length}`, suite.accept)];
  }
  const digests = chosen.flatMap((entry) => entry.views.map((view) => BigInt(`0x${view.digest}`)));
  const sum = BigInt.asUintN(64, digests.reduce((a, b) => a + b));
  const names = chosen.map((entry) => entry.worst.only).join("");
  const command = `${suite.command}${names} --reviewed ${sum.toString(16)} --update`;
  return [commandLine(`Accept the ${chosen.length} shown`, command)];
}

class Report {
  /** @param {Suite} suite */
  constructor(suite) {
    this.suite = suite;
    this.sections = sectionsOf(suite).map((section) => {
      const element = make("details", {}, make("summary", {}, section.title));
      for (const entry of section.entries) element.append(entry.row);
      return { ...section, element };
    });
    this.entries = this.sections.flatMap((section) => section.entries);
    /** The kinds to show. None: all of them. @type {Set<string>} */
    this.kinds = new Set();
    /** @type {Entry | undefined} */
    this.current = undefined;
    this.search = /** @type {HTMLInputElement} */ (find(document, "input[type=search]"));
    this.search.oninput = () => this.filter();

    document.title = `${suite.verdict} · ${suite.title}`;
    find(document, "h1").textContent = suite.verdict;
    find(document, "h1").classList.toggle("good", suite.passed);
    find(document, ".totals").textContent = suite.summary;
    for (const kind of KIND_ORDER) this.addFilter(kind);
    for (const entry of this.entries) entry.row.onclick = () => this.select(entry);
    const list = find(document, "nav");
    list.append(...this.sections.map((section) => section.element));
    list.onkeydown = (event) => this.step(event);
    this.filter();
  }

  /** @param {string} kind */
  addFilter(kind) {
    const count = this.entries.filter((entry) => entry.kind === kind).length;
    if (count === 0) return;
    const button = make("button", { type: "button", ariaPressed: "false" }, `${KINDS[kind]} ${count}`);
    button.onclick = () => {
      if (!this.kinds.delete(kind)) this.kinds.add(kind);
      button.setAttribute("aria-pressed", String(this.kinds.has(kind)));
      this.filter();
    };
    find(document, ".kinds").append(button);
  }

  shown() {
    return this.entries.filter((entry) => !entry.row.hidden);
  }

  filter() {
    const words = this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    for (const entry of this.entries) {
      const isOfKind = this.kinds.size === 0 || this.kinds.has(entry.kind);
      entry.row.hidden = !isOfKind || !words.every((word) => entry.text.includes(word));
    }
    for (const { element, entries, open } of this.sections) {
      element.hidden = entries.every((entry) => entry.row.hidden);
      element.open = open || words.length + this.kinds.size > 0;
    }
    const shown = this.shown();
    find(document, ".nothing").hidden = shown.length > 0;
    find(document, ".accept").replaceChildren(...acceptLine(this.suite, this.entries, shown));
    if (!this.current || this.current.row.hidden) this.select(shown[0]);
  }

  /** @param {Entry | undefined} entry */
  select(entry) {
    this.current?.row.removeAttribute("aria-current");
    this.current = entry;
    entry?.row.setAttribute("aria-current", "true");
    const place = find(document, "main");
    if (entry) showCard(place, entry.views, entry.worst);
    else place.replaceChildren();
  }

  /** The up and down keys go through the list. @param {KeyboardEvent} event */
  step(event) {
    const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const shown = this.shown();
    const next = by && this.current && shown[shown.indexOf(this.current) + by];
    if (!next) return;
    event.preventDefault();
    next.row.parentElement?.setAttribute("open", "");
    next.row.focus();
    this.select(next);
  }
}

new Report(SUITE);
