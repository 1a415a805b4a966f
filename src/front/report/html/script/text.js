// A case's text, with its changes marked, its white space visible and its long stretches folded.

const LONG = 600;
const CONTEXT = 120;
const GLYPHS = new Map([
  ["\n", "↵"],
  ["\r", "␍"],
  ["\t", "→"],
]);

/** Text with a symbol for each hidden character. */
function spelt(text) {
  const nodes = [];
  let done = 0;
  for (const { 0: hidden, index } of text.matchAll(HIDDEN)) {
    const code = codePoint(hidden);
    const symbol = GLYPHS.has(hidden)
      ? h("span.glyph", { title: code }, GLYPHS.get(hidden))
      : h("span.code", code);
    nodes.push(text.slice(done, index), symbol, hidden === "\n" && h("br"));
    done = index + 1;
  }
  return [nodes, text.slice(done)];
}

/** A changed stretch. Spaces get a dot where they are the change, or are doubled. */
function changed(tag, text) {
  const dotted = text.trim() === "" || text.includes("  ");
  const pieces = dotted ? text.split(/( )/) : [text];
  return h(
    tag,
    pieces.map((piece) => (piece === " " ? h("span.space", " ") : spelt(piece))),
  );
}

/** The start and the end of `text`, with a button for the rest. */
function folded(text, head, tail) {
  if (text.length < head + tail + CONTEXT) return spelt(text);
  const whole = (at) => (/[\udc00-\udfff]/.test(text[at] ?? "") ? at + 1 : at);
  const [from, to] = [whole(head), whole(text.length - tail)];
  const onclick = () => {
    const rest = h("span", { tabindex: -1 }, spelt(text.slice(from, to)));
    button.replaceWith(rest);
    rest.focus({ preventScroll: true });
  };
  const button = h(
    "button.fold",
    { onclick, "aria-label": `Show ${grouped(to - from)} more characters` },
    "…",
  );
  return [spelt(text.slice(0, from)), button, spelt(text.slice(to))];
}

/** The same, but around each match of a search the text stays open. */
function foldedAround(text, head, tail) {
  const nodes = [];
  let done = 0;
  for (const [start, end] of matchesIn(text, sought)) {
    nodes.push(folded(text.slice(done, start), done > 0 ? CONTEXT : head, CONTEXT));
    nodes.push(spelt(text.slice(start, end)));
    done = end;
  }
  return [nodes, folded(text.slice(done), done > 0 ? CONTEXT : head, tail)];
}

/** `ranges` may overlap, and come in any order. */
function marked(text, ranges, tag) {
  if (text === "") return h("i.muted", "(empty)");
  const plain = (part, head, tail) =>
    text.length > LONG ? foldedAround(part, head, tail) : spelt(part);
  if (ranges.length === 0) return plain(text, LONG - CONTEXT, 0);
  const nodes = [];
  let done = 0;
  for (const [start, end] of ranges.toSorted((a, b) => a[0] - b[0])) {
    if (end <= done) continue;
    nodes.push(plain(text.slice(done, start), done > 0 ? CONTEXT : 0, CONTEXT));
    nodes.push(changed(tag, text.slice(Math.max(start, done), end)));
    done = end;
  }
  return [nodes, plain(text.slice(done), CONTEXT, 0)];
}

/** Each of `markings` has, for each part of the input, the ranges to put in a `tag`. */
function inputText(text, markings = [], tag = "ins") {
  return partsOf(text).map(([name, part], position) => {
    const ranges = markings.flatMap((marks) => marks?.[position] ?? []);
    return h("p", name && h("span.field", named(name)), h("bdi.text", marked(part, ranges, tag)));
  });
}
