// Elements are made from tags and text nodes, never from markup, so a name cannot become code.

/** @typedef {Node | string | false | null | undefined} Child */

/** @param {Child[]} children */
const present = (children) => /** @type {(Node | string)[]} */ (children.filter(Boolean));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {Child[]} children
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...present(children));
  return /** @type {HTMLElementTagNameMap[Tag]} */ (element);
}

/**
 * Sets those properties that differ. Setting one to what it is already may still cost a repaint.
 * @param {any} element @param {Record<string, unknown>} properties
 */
export function update(element, properties) {
  for (const [name, value] of Object.entries(properties)) {
    if (element[name] !== value) element[name] = value;
  }
}

/** @param {string} className @param {Child[]} children */
export const box = (className, ...children) => make("div", { className }, ...children);

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {string[]} text
 */
export function shape(tag, attributes, ...text) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...text);
  return element;
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/**
 * Replaces the children. The keyboard's focus passes to the new element with the same id.
 * @param {Element} parent @param {Child[]} children
 */
export function refill(parent, ...children) {
  const focused = parent.contains(document.activeElement) && document.activeElement?.id;
  parent.replaceChildren(...present(children));
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** "#rrggbb" for a colour with 1 as full. @param {number[]} color */
export function hex(color) {
  const bytes = color.slice(0, 3).map((level) => Math.round(255 * clamp(level, 0, 1)));
  return `#${bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
}

/** @param {number[]} color */
export function swatch(color) {
  const element = make("span", { className: "swatch" });
  element.style.background = hex(color);
  return element;
}

/** Right and up, for each arrow key. @type {Record<string, number[] | undefined>} */
export const ARROWS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

/**
 * Follows a pointer from the press to the release. `begin` returns what to do as it moves, by so
 * many CSS pixels since the press. A press that does not move is a click.
 * @param {HTMLElement} element
 * @param {(press: PointerEvent) => (right: number, down: number) => void} begin
 * @param {(press: PointerEvent) => void} [click]
 */
export function onDrag(element, begin, click) {
  element.addEventListener("pointerdown", (press) => {
    press.stopPropagation();
    element.setPointerCapture(press.pointerId);
    const move = begin(press);
    let moved = false;
    element.onpointermove = (event) => {
      const [right, down] = [event.clientX - press.clientX, event.clientY - press.clientY];
      moved ||= Math.hypot(right, down) > 3;
      if (moved) move(right, down);
    };
    element.onpointerup = element.onpointercancel = (event) => {
      element.onpointermove = element.onpointerup = element.onpointercancel = null;
      if (!moved && event.type === "pointerup" && press.button === 0) click?.(press);
    };
  });
}
