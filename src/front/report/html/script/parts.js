// Small pieces that several pages use.

const GLOSSES =
  run.suite.task === "generation"
    ? ["answers as asked", "keeps its answer", "changes it the right way"]
    : ["gets the label right", "keeps its label", "moves the right way"];
const TYPES = new Map([
  ["mft", { short: "MFT", long: "Minimum functionality", gloss: GLOSSES[0] }],
  ["inv", { short: "INV", long: "Invariance", gloss: GLOSSES[1] }],
  ["dir", { short: "DIR", long: "Directional", gloss: GLOSSES[2] }],
]);

/** Each tone has a sign, so that none rests on its colour. */
const SIGNS = { bad: "✕", good: "✓", warn: "!", quiet: "–" };

const sign = (tone) => h("span.sign", { "aria-hidden": "true" }, SIGNS[tone]);
const badge = (tone, ...words) => h(`span.badge.${tone}`, sign(tone), words);

function typeTag(type) {
  const { short, long, gloss } = TYPES.get(type);
  return h("abbr.tag", { title: `${long}: ${gloss}` }, short);
}

/** The heading of a capability in a table, set in under those above it. */
function capabilityHead({ title, lineage, derived }, attributes) {
  const depth = lineage.length - 1;
  const name = [named(title), derived && [" ", badge("quiet", "derived")]];
  if (depth === 0) return h("th", attributes, name);
  const above = h("span.unseen", named(lineage.at(-2)), ": ");
  return h("th.nested", { ...attributes, "--depth": depth }, above, name);
}

function gateBadge({ met, known }) {
  if (isAbsent(known)) return met ? badge("good", "gate met") : badge("bad", "gate missed");
  return met ? badge("good", "known, now passing") : badge("warn", "known to fail");
}

function gateLine(gate, title) {
  const known = !isAbsent(gate.known) && h("span.muted", " Known: ", withCode(gate.known));
  return h(
    "li",
    gateBadge(gate),
    h("span", title && [title, ": "], withCode(gate.standing), ".", known),
  );
}

/** A bar for a share, with a whisker for its interval and a tick for its limit. */
function meter(tone, share, interval, limit) {
  if (isAbsent(share)) return null;
  return h(
    `span.meter.${tone}`,
    { "aria-hidden": "true" },
    h("span.amount", { "--to": share }),
    interval && h("span.whisker", { "--from": interval[0], "--to": interval[1] }),
    !isAbsent(limit) && h("span.limit", { "--to": limit, title: `limit ${percent(limit)}` }),
  );
}

function card(title, hint, ...content) {
  return h(
    "section.card",
    h("h2", title),
    hint && h("p.hint", typeof hint === "string" ? withCode(hint) : hint),
    content,
  );
}

function stat(name, value, detail) {
  return h("div.stat", h("dt", name), h("dd.value", value), detail && h("dd.detail", detail));
}

/**
 * A sentence of the program's or of a suite's, in which backticks mark code. If it quotes a text
 * that has backticks of its own, it is shown as it is.
 */
function withCode(sentence) {
  const parts = sentence.split(/(?<![\p{L}\d`])`([^`]+)`(?![\p{L}\d`])/u);
  if (parts.some((part) => part.includes("`"))) return sentence;
  return parts.map((part, position) => (position % 2 ? h("code", part) : part));
}

const prose = (text) => text && h("p.lead", h("bdi", withCode(text.trim().replace(/\s+/g, " "))));

/** A search box that keeps its text in the address. */
function searchBox(name) {
  let timer = null;
  const settle = () => {
    timer = null;
    if (box.isConnected) amend({ q: box.value || null });
  };
  const oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(settle, 150);
  };
  const box = h("input", {
    type: "search",
    placeholder: name,
    "aria-label": name,
    "aria-keyshortcuts": "/",
    oninput,
  });
  const show = ({ q = "" }) => {
    if (timer === null && box.value !== q) box.value = q;
  };
  return { box, show };
}

/** Redraws `element`, and keeps the keyboard on the control with the same `data-key`. */
function refill(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  fill(element, children);
  if (key) element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

function choice(key, changes, isCurrent, ...words) {
  return h(
    "a",
    { href: amended(changes), "data-key": key, "aria-current": isCurrent && "true" },
    words,
  );
}

/** A filter that is in force, as a link that lifts it. */
function chip(changes, ...words) {
  const cross = h("span", { role: "img", "aria-label": "remove this filter" }, "✕");
  return h("a.chip", { href: amended(changes) }, h("span", words), cross);
}
