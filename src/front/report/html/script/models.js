// Several models side by side, and the cases on which they disagree.

const modelName = (own) => [
  runs.length > 1 && h("b", `#${own.number} `),
  h("code", named(own.model.spec)),
];

/** `rows` are `{name, page, capability, shares}`, with a share for each model. */
function modelsTable(title, hint, rows, shade) {
  const cell =
    ({ name, page, shares }) =>
    ({ number }, position) => {
      const link = h(
        "a",
        { href: address({ model: number, [page]: name }) },
        h("b", percent(shares[position])),
      );
      return h(`td.${shade(shares[position])}`, link);
    };
  const disputed = ({ name, capability, title = name }) => {
    const dispute = disputes.find((own) => own.title === title && own.capability === capability);
    const href = dispute && address({ model: null, dispute: changeKey(dispute) });
    return h("td.aside", dispute && h("a", { href }, counted(dispute.count, "case")));
  };
  const row = (item) => {
    const name = [
      named(item.title ?? item.name),
      " ",
      item.capability && h("small.muted", named(item.capability)),
    ];
    return h("tr", h("th", { scope: "row" }, name), runs.map(cell(item)), disputed(item));
  };
  const heads = [h("span.unseen", "Test"), ...runs.map(({ number }) => `#${number}`), "Disagree"];
  const top = h(
    "thead",
    h(
      "tr",
      heads.map((words) => h("th", { scope: "col" }, words)),
    ),
  );
  return (
    rows.length > 0 &&
    card(title, hint, scroller(title, h("table.heat.models", top, h("tbody", rows.map(row)))))
  );
}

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
  const tests = run.tests.map(({ name, capability }, position) => {
    return { name, capability, page: "test", shares: runs.map((own) => own.tests[position].rate) };
  });
  const evaluations = run.evaluations.flatMap(({ name }, position) => {
    const each = runs.map((own) => own.evaluations[position].top_k);
    return [...new Set(each.flat().map(({ k }) => k))].map((k) => {
      const shares = each.map((asked) => asked.find((own) => own.k === k)?.share);
      return { name, title: `${name}, top-${k}`, capability: null, page: "evaluation", shares };
    });
  });
  const model = (own) => {
    const missed = own.gates.filter(({ met, known }) => !met && isAbsent(known)).length;
    const errored = sum(own.errors, ([, count]) => count);
    const link = h("a", { href: address({ model: own.number, overview: "" }) }, modelName(own));
    return h(
      "li",
      link,
      missed > 0 && badge("bad", `${counted(missed, "gate")} missed`),
      errored > 0 && badge("warn", `${grouped(errored)} errored`),
    );
  };
  const content = [
    h("h1", named(run.suite.name)),
    prose(run.suite.description),
    card("Models", "Each has its own whole report.", h("ul.lines", runs.map(model))),
    modelsTable(
      "Failure rate",
      "Models disagree on a case that one passes and another fails.",
      tests,
      heat,
    ),
    modelsTable("Accuracy", null, evaluations, () => "unrated"),
    JSON.parse(document.getElementById("evaluations").textContent).map(evaluationCards),
  ];
  return { trail: [], content };
}

function disputePage(dispute) {
  const draw = (item) =>
    drawContest(item, { model: null, dispute: changeKey(dispute) }, runs.map(modelName));
  const { element, update } = list({ owner: dispute, noun: "case", draw });
  const content = [
    h("p.kicker", "Where the models disagree"),
    h("h1", named(dispute.title)),
    element,
  ];
  return { title: dispute.title, trail: [], content, update };
}
