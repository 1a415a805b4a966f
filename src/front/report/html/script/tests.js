// The table of every test, with its filters.

function testRow(test) {
  const gates = gatesOf("test", test.name).filter((gate) => !gate.met || !isAbsent(gate.known));
  const flags = [
    ...[...new Map(gates.map((gate) => [gate.met, gate])).values()].map(gateBadge),
    test.derived && badge("quiet", "derived"),
    test.unrated && badge("warn", "too noisy"),
    test.borderline > 0 && badge("quiet", `${grouped(test.borderline)} borderline`),
    test.errored > 0 && badge("warn", `${grouped(test.errored)} errored`),
  ];
  return h(
    "tr",
    h(
      "th",
      { scope: "row" },
      testLink(test),
      " ",
      joined(flags, " "),
      test.reason && h("p.note", withCode(test.reason)),
    ),
    h("td.words", typeTag(test.type)),
    h(
      "td.number.optional",
      test.unrated ? "–" : grouped(test.failed),
      h("span.muted", ` of ${grouped(test.passed + test.failed)}`),
    ),
    h("td.number", h("b", percent(test.rate))),
    h("td.gauge", testMeter(test)),
    h("td.number.muted.optional", span(test.interval)),
  );
}

function testList() {
  const search = searchBox("Find a test");
  const [tabs, order, chips, rows] = [h("div.tabs"), h("div.tabs"), h("div.chips"), h("div")];
  const status = h("p.hint", { role: "status" });
  const element = h(
    "section.card.list",
    { tabindex: -1 },
    h("div.tools", h("h2", "Tests"), tabs, order, search.box),
    chips,
    status,
    rows,
    h(
      "p.hint",
      "An interval is for other cases like these, and is wider where templates or fillers fail unevenly.",
    ),
  );
  const titles = [
    ["words", "Test"],
    ["words", "Type"],
    ["number.optional", "Failed"],
    ["number", "Rate"],
    ["gauge", h("span.unseen", "Rate as a bar")],
    ["number.optional", "95% interval"],
  ];

  function update(state) {
    search.show(state);
    const { capability, type, q = "", sort } = state;
    const pattern = patternOf(q);
    const matches = (text) => !pattern || holds(text, pattern);
    const tests = run.tests.filter(
      (test) =>
        test.lineage.includes(capability ?? test.capability) &&
        (type ?? test.type) === test.type &&
        [test.name, test.capability, test.description ?? ""].some(matches),
    );
    const types = [...TYPES].map(([key, { short }]) =>
      choice(key, { type: key }, type === key, short),
    );
    refill(tabs, choice("all", { type: null }, !type, "All"), types);
    const byRate = sort === "rate";
    refill(
      order,
      choice("suite", { sort: null }, !byRate, "By capability"),
      choice("rate", { sort: "rate" }, byRate, "Worst first"),
    );
    fill(chips, capability !== undefined && chip({ capability: null }, named(capability)));
    fill(
      status,
      counted(tests.length, "test"),
      pattern && [". ", h("a", { href: address({ search: "", q }) }, "Search every case for this")],
    );
    const group = (heading) => {
      const within = tests.filter((test) => test.lineage.includes(heading.name));
      const own = within.filter((test) => test.capability === heading.name);
      const title = h(
        "tr.group",
        capabilityHead(heading, { scope: "rowgroup", colspan: titles.length }),
      );
      const depth = { "--depth": heading.lineage.length - 1 };
      return within.length > 0 && h("tbody", depth, title, own.map(testRow));
    };
    const worstFirst = (a, b) => a.derived - b.derived || (b.rate ?? -1) - (a.rate ?? -1);
    const bodies = byRate
      ? h("tbody", tests.sort(worstFirst).map(testRow))
      : run.capabilities.map(group);
    const head = h(
      "thead",
      h(
        "tr",
        titles.map(([style, title]) => h(`th.${style}`, { scope: "col" }, title)),
      ),
    );
    fill(rows, tests.length > 0 && h("table.rows.tests", head, bodies));
  }
  return { element, update };
}
