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

/**
 * What an element should be: a virtual node. One that is false keeps a place for its siblings.
 * @typedef {{tag: string, properties: any, children: VNode[]} | string | false} VNode
 */

/** @param {string} tag @param {Record<string, any>} properties @param {VNode[]} children */
export const h = (tag, properties = {}, ...children) => ({ tag, properties, children });

/**
 * Makes the children as described. An element with the right tag, id and class stays, so no drag is
 * cut short and the focus is kept. The user keeps what they have folded, and what they are typing.
 * @param {HTMLElement} parent @param {VNode[]} children
 */
export function patch(parent, children) {
  while (parent.childNodes.length > children.length) parent.lastChild?.remove();
  children.forEach((child, at) => {
    /** @type {any} */
    let node = parent.childNodes[at];
    const put = (/** @type {Node} */ made) => {
      if (node) node.replaceWith(made);
      else parent.append(made);
      node = made;
    };
    if (typeof child !== "object") {
      if (!(node instanceof Text)) put(new Text());
      return update(node, { data: child || "" });
    }
    const { id = "", className = "", open, style = {}, ...properties } = child.properties;
    if (node?.localName !== child.tag || node.id !== id || node.className !== className) {
      put(document.createElement(child.tag));
      update(node, { id, className, open });
    }
    patch(node, child.children);
    if ("typing" in node.dataset) delete properties.value;
    update(node, properties);
    for (const [name, value] of Object.entries(style)) node.style.setProperty(name, value);
  });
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

/** A finger that moves no more CSS pixels than this is still. */
export const TOUCH_SLACK = 8;

/**
 * By so many CSS pixels, and with two fingers to so many times as far apart.
 * @typedef {(right: number, down: number, spread: number) => void} Move
 */

/**
 * Follows the pointers on an element. `begin` is called whenever one comes or goes, and returns
 * what to do as they move. A press is alone until a second one joins it. One that stays alone and
 * does not move is a click.
 * @param {HTMLElement} element
 * @param {(press: PointerEvent, count: number, isAlone: boolean) => Move} begin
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
    const [from, move] = [measure(), begin(first, pointers.size, isClick)];
    follow = () => {
      const to = measure();
      const slack = first.pointerType === "touch" ? TOUCH_SLACK : 3;
      isClick &&= Math.hypot(to.x - from.x, to.y - from.y) <= slack;
      if (!isClick) move(to.x - from.x, to.y - from.y, to.apart / from.apart);
    };
  };
  element.onpointerdown = (press) => {
    /** @type {Element} */ (press.target).setPointerCapture(press.pointerId);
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
