// Elements. All text reaches the page through `fill`, as text nodes with hidden characters spelt out.

// Joiners are left alone: emoji and several scripts are written with them.
const HIDDEN = /[\p{Cc}\u00a0\u00ad\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u206f\ufeff]/gu;
const ESCAPES = new Map([
  ["\n", "\\n"],
  ["\r", "\\r"],
  ["\t", "\\t"],
]);

function codePoint(character) {
  return `U+${character.codePointAt(0).toString(16).toUpperCase().padStart(4, "0")}`;
}

function visible(text) {
  return text.replace(HIDDEN, (hidden) => ESCAPES.get(hidden) ?? `<${codePoint(hidden)}>`);
}

const isAbsent = (value) => value === null || value === undefined || value === false;

/** Replaces the children of `element` with nodes, strings and nested lists of them. */
function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) {
    if (!isAbsent(child)) element.append(child instanceof Node ? child : visible(String(child)));
  }
  return element;
}

function build(create, selector, children) {
  const [tag, ...classes] = selector.split(".");
  const element = create(tag);
  if (classes.length > 0) element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (isAbsent(value)) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    // The Content-Security-Policy forbids `style` attributes, but not this.
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, visible(String(value)));
  }
  return fill(element, children);
}

/** An element from `tag.class.class`, optional attributes, and children. */
function h(selector, ...children) {
  return build((tag) => document.createElement(tag), selector, children);
}

function svg(selector, ...children) {
  const create = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  return build(create, selector, children);
}

/** A user's name for something. Its direction cannot reorder what is around it. */
function named(name) {
  return name.trim() === "" ? h("i", "(empty)") : h("bdi", name);
}

function joined(items, separator) {
  return items.filter(Boolean).map((item, position) => [position > 0 && separator, item]);
}
