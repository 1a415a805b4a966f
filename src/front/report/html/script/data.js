// The results, read from the blocks of JSON in the page.

const [runs, disputes] = ["runs", "disputes"].map((id) =>
  JSON.parse(document.getElementById(id).textContent),
);

function nameBlocks(owners, prefix) {
  owners.forEach((owner, position) => (owner.block = `${prefix}-${position}`));
}

nameBlocks(disputes, "dispute");
runs.forEach((own, position) => {
  own.number = position + 1;
  for (const owner of [...own.tests, ...own.evaluations])
    owner.model = runs.length > 1 && own.number;
  nameBlocks(own.tests, `test-${position}`);
  nameBlocks(own.evaluations, `evaluation-${position}`);
  nameBlocks(own.comparison?.changes ?? [], `change-${position}`);
  own.tests = own.capabilities.flatMap(({ name, lineage }) =>
    own.tests.filter((test) => test.capability === name).map((test) => ({ ...test, lineage })),
  );
});

/** The run on show. There are several only where models are side by side. */
let run = runs[0];

const opened = new Map();

/**
 * The cases of a test, or the rows of an evaluation, which are read when first asked for.
 * `all` promises them; while a long list is being read, `first` promises its beginning.
 */
function casesOf({ block }) {
  if (opened.has(block)) return opened.get(block);
  const part = (number) => document.getElementById(number > 0 ? `${block}+${number}` : block);
  const first = unpack(part(0));
  const rest = async () => {
    const parts = [await first];
    while (part(parts.length)) parts.push(await unpack(part(parts.length)));
    cases.first = null;
    return [].concat(...parts);
  };
  const cases = { first: part(1) && first, all: rest() };
  opened.set(block, cases);
  return cases;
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

/** A test of whether the model of `evaluation` lacks a label. Older results count its rows as wrong. */
function lacks(evaluation) {
  const known = (runs[evaluation.model - 1] ?? runs[0]).model.labels;
  const isUnsaid = (own) => known.length > 0 && own.predicted === 0 && !known.includes(own.label);
  evaluation.lacking ??= new Set(evaluation.labels.filter(isUnsaid).map(({ label }) => label));
  return (label) => evaluation.lacking.has(label);
}
