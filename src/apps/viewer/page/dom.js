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

/** @param {HTMLCanvasElement} canvas @param {ImageBitmap | ImageData} image */
export function paint(canvas, image) {
  const { width, height } = image;
  const context = canvas.getContext("2d");
  update(canvas, { width, height });
  if (image instanceof ImageData) return context?.putImageData(image, 0, 0);
  context?.clearRect(0, 0, width, height);
  context?.drawImage(image, 0, 0);
}

/** Right and up, for each arrow key. @type {Record<string, number[] | undefined>} */
export const ARROWS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

/**
 * By so many CSS pixels, and with two fingers to so many times as far apart.
 * @typedef {(right: number, down: number, spread: number) => void} Move
 */

/**
 * Follows the pointers on an element. `begin` is called whenever one comes or goes, and returns
 * what to do as they move. A single press that does not move is a click.
 * @param {HTMLElement} element
 * @param {(press: PointerEvent, count: number) => Move} begin
 * @param {(press: PointerEvent) => void} [click]
 */
export function onDrag(element, begin, click) {
  /** @type {Map<number, PointerEvent>} */
  const pointers = new Map();
  const measure = () => {
    const [a, b = a] = pointers.values();
    const apart = Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) || 1;
    return { x: (a.clientX + b.clientX) / 2, y: (a.clientY + b.clientY) / 2, apart };
  };
  /** @type {PointerEvent} */
  let first;
  let isClick = false;
  let follow = () => {};
  const restart = () => {
    const [from, move] = [measure(), begin(first, pointers.size)];
    follow = () => {
      const to = measure();
      isClick &&=
        Math.hypot(to.x - from.x, to.y - from.y) <= (first.pointerType === "touch" ? 8 : 3);
      if (!isClick) move(to.x - from.x, to.y - from.y, to.apart / from.apart);
    };
  };
  element.onpointerdown = (press) => {
    press.stopPropagation();
    element.setPointerCapture(press.pointerId);
    isClick = pointers.set(press.pointerId, press).size === 1;
    if (isClick) first = press;
    restart();
  };
  element.onpointermove = (event) => {
    if (!pointers.has(event.pointerId)) return;
    pointers.set(event.pointerId, event);
    follow();
  };
  element.onpointerup = element.onpointercancel = (event) => {
    if (!pointers.delete(event.pointerId)) return;
    if (pointers.size > 0) restart();
    else if (isClick && event.type === "pointerup" && first.button === 0) click?.(first);
  };
}
