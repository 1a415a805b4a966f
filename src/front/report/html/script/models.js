// Several models side by side, and the cases on which they disagree.

const modelName = (own) => [
  runs.length > 1 && h("b", `#${own.number} `),
  h("code", named(own.model.spec)),
];

/**
 * `rows` are `{title, aside, state, shares}`, with a share for each model, which leads to `state`.
 * `more` are further columns. The names of the models stay in view.
 */
function modelsTable({ title, hint, noun, rows, shade, more = [] }) {
  const name = {
    title: noun,
    key: (row) => row.title,
    cell: (row) => [named(row.title), " ", row.aside && h("small.muted", named(row.aside))],
  };
  const model = ({ number }, position) => ({
    title: `#${number}`,
    key: ({ shares }) => shares[position],
    shade: (row) => shade(row.shares[position], row),
    cell: ({ state, shares }) =>
      h("a", { href: address({ model: number, ...state }) }, h("b", percent(shares[position]))),
  });
  const columns = [name, ...runs.map(model), ...more];
  const width = runs.length <= 2 ? "narrow" : runs.length <= 6 ? "middling" : "broad";
  const content = h(`div.pinned.${width}`, table(title, columns, rows, Infinity, "heat.models"));
  return rows.length > 0 && card(title, hint, content);
}

/** The rates that the models have, in a row. */
const rated = ({ shares }) => shares.filter((share) => !isAbsent(share));
const gapOf = (row) =>
  rated(row).length > 1 ? Math.max(...rated(row)) - Math.min(...rated(row)) : null;

const gapColumn = {
  title: "Gap",
  style: "aside",
  key: gapOf,
  cell: (row) => (isAbsent(gapOf(row)) ? "–" : points(gapOf(row))),
};

const disputeOf = ({ title, aside = null }) =>
  disputes.find((own) => own.title === title && own.capability === aside);

const disputeColumn = {
  title: "Disagree",
  style: "aside",
  key: (row) => disputeOf(row)?.count ?? 0,
  cell: (row) => {
    const dispute = disputeOf(row);
    if (!dispute) return rated(row).length > 1 ? "none" : "–";
    const href = address({ model: null, dispute: changeKey(dispute) });
    return h("a", { href }, counted(dispute.count, "case"));
  },
};

/** The measures, paired tests, slices and labels of one evaluation. A line is a name and its cells. */
function evaluationCards({ name, measures, caveat, paired, breakdowns }) {
  const numbers = runs.map(({ number }) => `#${number}`);
  const tableCard = (title, hint, titles, lines, firstRows) => {
    const first = ([words]) => h(words.startsWith(" ") ? "span.muted" : "span", named(words));
    const columns = [
      { title: h("span.unseen", "Of"), cell: first },
      ...titles.map((title, position) => ({ title, cell: ([, cells]) => cells[position] })),
    ];
    const heading = [named(name), ": ", named(title)];
    return lines.length > 0 && card(heading, hint, table(title, columns, lines, firstRows));
  };
  return [
    tableCard("paired tests", paired.hint, paired.titles, paired.lines),
    h(
      "div.columns",
      tableCard("measures", caveat, numbers, measures, measures.length),
      breakdowns.map(({ title, lines }) => tableCard(title, null, numbers, lines)),
    ),
  ];
}

function modelsPage() {
  const capabilities = run.capabilities.map(({ name, derived }, position) => ({
    title: name,
    aside: derived && "derived",
    derived,
    state: { capability: name },
    shares: runs.map((own) => own.capabilities[position].failure_rate),
  }));
  const tests = run.tests.map(({ name, capability, derived }, position) => ({
    title: name,
    aside: capability,
    derived,
    state: { test: name },
    shares: runs.map((own) => own.tests[position].rate),
  }));
  const evaluations = run.evaluations.flatMap(({ name }, position) => {
    const each = runs.map((own) => own.evaluations[position].top_k);
    return [...new Set(each.flat().map(({ k }) => k))].map((k) => {
      const shares = each.map((asked) => asked.find((own) => own.k === k)?.share);
      return { title: `${name}, top-${k}`, state: { evaluation: name }, shares };
    });
  });
  const shade = (rate, { derived }) => (derived ? "unrated" : heat(rate));
  const model = (own) => {
    const missed = own.gates.filter(({ met, known }) => !met && isAbsent(known)).length;
    const errored = sum(own.errors, ([, count]) => count);
    const link = h("a", { href: address({ model: own.number, overview: "" }) }, modelName(own));
    return h(
      "li",
      link,
      missed > 0 && badge("bad", `${counted(missed, "gate")} missed`),
      own.comparison && badge(own.comparison.fails ? "bad" : "good", "against its baseline"),
      own.comparison && h("span", own.comparison.headline, "."),
      errored > 0 && badge("warn", `${grouped(errored)} errored`),
    );
  };
  const content = [
    h("h1", named(run.suite.name)),
    prose(run.suite.description),
    card("Models", "Each has its own whole report.", h("ul.lines", runs.map(model))),
    modelsTable({
      title: "Failure rate by capability",
      hint: "Each is a mean of tests. The gap is in points. Choose a column's name to sort by it.",
      noun: "Capability",
      rows: capabilities,
      shade,
      more: [gapColumn],
    }),
    modelsTable({
      title: "Failure rate by test",
      hint: "Models disagree on a case that one passes and another fails.",
      noun: "Test",
      rows: tests,
      shade,
      more: [disputeColumn],
    }),
    modelsTable({
      title: "Accuracy",
      noun: "Evaluation",
      rows: evaluations,
      shade: () => "unrated",
      more: [disputeColumn],
    }),
    JSON.parse(document.getElementById("evaluations").textContent).map(evaluationCards),
  ];
  return { trail: [], content };
}

function disputePage(dispute) {
  const draw = (item) =>
    drawContest(item, { model: null, dispute: changeKey(dispute) }, runs.map(modelName));
  const { element, update } = list({ cases: () => casesOf(dispute), noun: "case", draw });
  const content = [
    h("p.kicker", "Where the models disagree"),
    h("h1", named(dispute.title)),
    element,
  ];
  return { title: dispute.title, trail: [], content, update };
}
