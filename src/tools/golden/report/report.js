// The list of results, with its search, its filters and its keys.
import { showCard } from "./card.js";
import { commandLine, find, KINDS, make, SUITE } from "./dom.js";
import { look } from "./viewer.js";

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
      { type: "button", className: "row", tabIndex: -1, title: this.worst.summary },
      picture ? make("img", { loading: "lazy", src: picture.url, alt: "" }) : make("i", {}),
      make("span", {}, this.worst.label),
      make("small", {}, `${KINDS[this.kind]}: ${this.worst.summary}`),
    );
    const title = `Include ${this.worst.label} in the command that accepts`;
    this.box = make("input", { type: "checkbox", checked: true, tabIndex: -1, title, ariaLabel: title });
    this.box.hidden = !views.some((view) => view.accept);
    this.element = make("div", { className: "entry" }, this.row, this.box);
  }

  /** Whether the commands that accept several entries have this one. */
  get isChosen() {
    return !this.box.hidden && this.box.checked && !this.element.hidden;
  }
}

/** @param {View} view */
const searchedTexts = (view) => [
  ...[view.label, KINDS[view.outcome], view.outcome, view.summary, view.scene, view.reference],
  ...[view.actual ?? "", ...view.changes, ...(view.changed_files ?? [])],
  ...[...view.surfaces, ...view.objects].map((place) => place.summary),
];

/**
 * The entries under their headings, with the failures first.
 * @param {Suite} suite @returns {{title: string, entries: Entry[], open: boolean, isGroup?: boolean}[]}
 */
function sectionsOf(suite) {
  /** @type {Map<string, View[]>} */
  const views = new Map();
  for (const view of suite.scenes) views.set(view.name, [...(views.get(view.name) ?? []), view]);
  const left = new Map([...views].map(([name, list]) => [name, new Entry(list)]));

  if (suite.only_heading) return [{ title: suite.only_heading, entries: [...left.values()], open: true }];

  const shared = suite.groups.filter((group) => group.shared);
  /** @type {ReturnType<typeof sectionsOf>} */
  const sections = shared.map((group) => {
    const entries = group.scenes.flatMap((name) => left.get(name) ?? []);
    for (const name of group.scenes) left.delete(name);
    return { title: group.summary, entries, open: false, isGroup: true };
  });
  for (const kind of KIND_ORDER) {
    const entries = [...left.values()].filter((entry) => entry.kind === kind);
    const open = kind !== "passed" || suite.groups.length === 0;
    if (entries.length > 0) sections.push({ title: `${KINDS[kind]} (${entries.length})`, entries, open });
  }
  return sections;
}

/**
 * The command for these entries, and for no other. Its digest is the sum of theirs.
 * @param {Suite} suite @param {Entry[]} chosen
 */
function commandFor(suite, chosen) {
  const digests = chosen.flatMap((entry) => entry.views.map((view) => BigInt(`0x${view.digest}`)));
  const sum = BigInt.asUintN(64, digests.reduce((a, b) => a + b));
  const names = chosen.map((entry) => entry.worst.only).join("");
  return `${suite.command}${names} --reviewed ${sum.toString(16)} --update`;
}

class Report {
  /** @param {Suite} suite */
  constructor(suite) {
    this.suite = suite;
    this.sections = sectionsOf(suite).map((section) => {
      const element = make("details", {}, make("summary", { tabIndex: -1 }, section.title));
      for (const entry of section.entries) element.append(entry.element);
      return { ...section, element };
    });
    this.entries = this.sections.flatMap((section) => section.entries);
    /** The kinds to show. None: all of them. @type {Set<string>} */
    this.kinds = new Set();
    /** @type {Entry | undefined} */
    this.current = undefined;
    /** The one that the card shows. @type {View | undefined} */
    this.view = undefined;
    /** @type {ReturnType<typeof setTimeout> | undefined} */
    this.saving = undefined;
    this.search = /** @type {HTMLInputElement} */ (find(document, "input[type=search]"));
    this.search.oninput = () => this.filter();

    document.title = `${suite.verdict} · ${suite.title}`;
    find(document, "h1").textContent = suite.verdict;
    find(document, "h1").classList.toggle("good", suite.passed);
    find(document, ".totals").textContent = suite.summary;
    find(document, ".keys").hidden = this.entries.length < 2;
    find(document, ".keys span").hidden = !suite.accept;
    for (const entry of this.entries) {
      entry.row.onclick = () => this.select(entry);
      entry.box.onchange = () => this.refresh();
    }
    find(document, ".keys").before(...this.sections.map((section) => section.element));
    addEventListener("keydown", (event) => this.press(event));
    addEventListener("lookchanged", () => this.refresh());
    this.restore(new URLSearchParams(location.hash.slice(1)));
  }

  /** @param {URLSearchParams} state As `refresh` has left it in the address. */
  restore(state) {
    this.search.value = state.get("search") ?? "";
    for (const kind of KIND_ORDER) this.addFilter(kind, state.getAll("kind").includes(kind));
    const without = new Set(state.getAll("without"));
    for (const entry of this.entries) entry.box.checked = !without.has(entry.worst.name);
    look.mode = ["wipe", "flip", "diff"].find((mode) => mode === state.get("mode")) ?? "side";
    look.isFullSize = state.has("full");
    this.filter();
    const entry = this.shown().find((each) => each.worst.name === state.get("row"));
    if (entry) this.goTo(entry, entry.views.find((view) => String(view.view) === state.get("view")));
  }

  /** Writes the commands afresh, and keeps the state in the address for a reload. */
  refresh() {
    const { suite, current } = this;
    const chosen = this.entries.filter((entry) => entry.isChosen);
    const all = this.entries.filter((entry) => !entry.box.hidden);
    const top = find(document, ".accept");
    if (chosen.length === 0 || !suite.accept) top.replaceChildren();
    else if (chosen.length === all.length) top.replaceChildren(commandLine(`Accept all ${all.length}`, suite.accept));
    else top.replaceChildren(commandLine(`Accept ${chosen.length} of ${all.length}`, commandFor(suite, chosen)));

    const group = this.sections.find((section) => current && section.isGroup && section.entries.includes(current));
    const members = group?.entries.filter((entry) => entry.isChosen) ?? [];
    const lines = members.length > 1 ? [commandLine(`Accept ${members.length} of its group`, commandFor(suite, members))] : [];
    document.querySelector(".accept-group")?.replaceChildren(...lines);

    const state = new URLSearchParams();
    if (this.search.value) state.set("search", this.search.value);
    for (const kind of this.kinds) state.append("kind", kind);
    if (current && (current !== this.shown()[0] || this.view !== current.worst)) state.set("row", current.worst.name);
    if (this.view && this.view !== current?.worst) state.set("view", String(this.view.view));
    if (look.mode !== "side") state.set("mode", look.mode);
    if (look.isFullSize) state.set("full", "");
    for (const entry of all) if (!entry.box.checked) state.append("without", entry.worst.name);
    // Browsers limit how often the address may change, and a key that is held down passes that.
    clearTimeout(this.saving);
    const save = () => {
      try {
        history.replaceState(null, "", location.href.split("#")[0] + (String(state) && `#${state}`));
      } catch {
        this.saving = setTimeout(save, 1000);
      }
    };
    save();
  }

  /** @param {string} kind @param {boolean} isOn */
  addFilter(kind, isOn) {
    const count = this.entries.filter((entry) => entry.kind === kind).length;
    if (count === 0) return;
    if (isOn) this.kinds.add(kind);
    const button = make("button", { type: "button", ariaPressed: String(isOn) }, `${KINDS[kind]} ${count}`);
    button.onclick = () => {
      if (!this.kinds.delete(kind)) this.kinds.add(kind);
      button.setAttribute("aria-pressed", String(this.kinds.has(kind)));
      this.filter();
    };
    find(document, ".kinds").append(button);
  }

  shown() {
    return this.entries.filter((entry) => !entry.element.hidden);
  }

  filter() {
    const words = this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    for (const entry of this.entries) {
      const isOfKind = this.kinds.size === 0 || this.kinds.has(entry.kind);
      entry.element.hidden = !isOfKind || !words.every((word) => entry.text.includes(word));
    }
    for (const { element, entries, open } of this.sections) {
      element.hidden = entries.every((entry) => entry.element.hidden);
      element.open = open || words.length + this.kinds.size > 0;
    }
    const shown = this.shown();
    find(document, ".nothing").hidden = shown.length > 0;
    if (!this.current || this.current.element.hidden) this.select(shown[0]);
    else this.refresh();
  }

  /** Only the current row is a stop for the Tab key. @param {Entry | undefined} entry @param {View} [view] */
  select(entry, view = entry?.worst) {
    /** @type {(one: Entry | undefined, tabIndex: number) => void} */
    const setStops = (one, tabIndex) => {
      const heading = one?.element.parentElement?.querySelector("summary");
      if (one && heading) heading.tabIndex = one.row.tabIndex = one.box.tabIndex = tabIndex;
    };
    this.current?.row.removeAttribute("aria-current");
    setStops(this.current, -1);
    this.current = entry;
    this.view = view;
    entry?.row.setAttribute("aria-current", "true");
    setStops(entry, 0);
    const place = find(document, "main");
    const hadFocus = place.contains(document.activeElement);
    if (entry && view) showCard(place, entry.views, view, (next) => this.select(entry, next));
    else place.replaceChildren();
    if (hadFocus) place.focus({ preventScroll: true });
    this.refresh();
  }

  /** Selects the entry and brings its row into sight. @param {Entry | undefined} entry @param {View} [view] */
  goTo(entry, view) {
    if (!entry) return;
    entry.element.parentElement?.setAttribute("open", "");
    entry.row.scrollIntoView({ block: "nearest" });
    if (document.activeElement !== this.search) entry.row.focus();
    this.select(entry, view);
  }

  /** The keys work wherever the focus is, unless that has a use for them. @param {KeyboardEvent} event */
  press(event) {
    const { current, search } = this;
    const target = /** @type {HTMLElement} */ (event.target);
    if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey || event.isComposing) return;
    const shown = this.shown();
    const place = current ? shown.indexOf(current) : 0;
    /** @param {number} by */
    const turn = (by) => {
      if (current && this.view) this.select(current, current.views.at((current.views.indexOf(this.view) + by) % current.views.length));
    };
    const toList = () => {
      search.blur();
      this.goTo(current, this.view);
    };

    /** @type {Record<string, (() => void) | false>} */
    const actions = { ArrowUp: () => this.goTo(shown[place - 1]), ArrowDown: () => this.goTo(shown[place + 1]) };
    if (target === search) {
      // Home and End first move the caret.
      actions.Home = !event.shiftKey && search.selectionEnd === 0 && (() => this.goTo(shown[0]));
      actions.End = !event.shiftKey && search.selectionStart === search.value.length && (() => this.goTo(shown.at(-1)));
      actions.Enter = toList;
    } else {
      const isSlider = target.matches("input[type=range]");
      actions.Home = !isSlider && (() => this.goTo(shown[0]));
      actions.End = !isSlider && (() => this.goTo(shown.at(-1)));
      actions.ArrowLeft = !isSlider && (() => turn(-1));
      actions.ArrowRight = !isSlider && (() => turn(1));
      actions.Enter = target === current?.row && (() => find(document, "main").focus());
      actions.Escape = toList;
      actions["/"] = () => search.focus();
      actions.x = actions.X = () => current?.box.click();
    }
    const action = actions[event.key];
    // With one row, these keys scroll the page.
    if (!action || (this.entries.length < 2 && /Up|Down|Home|End/.test(event.key))) return;
    event.preventDefault();
    action();
  }
}

new Report(SUITE);
