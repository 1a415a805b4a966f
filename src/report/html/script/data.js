// The results, read from the blocks of JSON in the page.

const run = JSON.parse(document.getElementById("summary").textContent);
run.tests.forEach((test, position) => (test.block = `test-${position}`));
run.evaluations.forEach((evaluation, position) => (evaluation.block = `evaluation-${position}`));

const opened = new Map();

/** The cases of a test, or the rows of an evaluation. They are read when first asked for. */
function casesOf({ block }) {
  if (!opened.has(block)) opened.set(block, unpack(document.getElementById(block)));
  return opened.get(block);
}

async function unpack({ type, textContent }) {
  if (type === "application/json") return JSON.parse(textContent);
  const binary = atob(textContent);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

function gatesOf(page, name) {
  return run.gates.filter((gate) => gate.page === page && gate.scope === name);
}

/** Pairs of a name and a text. A plain text is one pair, with no name. */
const partsOf = (text) => (typeof text === "string" ? [["", text]] : (text ?? []));

/** A pattern that matches `query` and nothing else. */
const literal = (query, flags) => new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), flags);

/** A test of whether a case or a row has `query` in any of its texts, or as its id. */
function searcher(query) {
  if (!query) return () => true;
  const pattern = literal(query, "iu");
  const holds = ({ text }) => partsOf(text).some(([, part]) => pattern.test(part));
  return (item) => holds(item) || item.variants?.some(holds) || item.id === query || item.row_id === query;
}
