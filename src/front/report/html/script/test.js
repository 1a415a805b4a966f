// The page of one test.

const testLink = (test, state) =>
  h("a", { href: address({ test: test.name, ...state }) }, named(test.name));
const testMeter = (test) =>
  meter(
    test.derived ? "quiet" : "bad",
    test.rate,
    test.interval,
    gatesOf("test", test.name)[0]?.limit,
  );

function caseFilters({ slot, filler = "", slice, value = "", template, from, to }) {
  const fills = ({ fillers }) => fillers?.some(([name, word]) => name === slot && word === filler);
  return [
    slot !== undefined && {
      keys: ["slot", "filler"],
      words: [named(`{${slot}}`), " = ", named(filler)],
      keeps: (item) => fills(item) || item.variants?.some(fills),
    },
    slice !== undefined && {
      keys: ["slice", "value"],
      words: [named(slice), " = ", named(value)],
      keeps: (item) => item.slices?.some(([name, own]) => name === slice && own === value),
    },
    template !== undefined && {
      keys: ["template"],
      words: named(template),
      keeps: (item) => item.template === template,
    },
    (from ?? to) !== undefined && {
      keys: ["from", "to"],
      words: replacementWords({ from, to }),
      keeps: (item) =>
        item.variants?.some(({ edits }) =>
          edits?.some((edit) => (from ?? edit[0]) === edit[0] && (to ?? edit[1]) === edit[1]),
        ),
    },
  ];
}

/** Where noise leaves a test no rate, the noisy cases come first. */
function caseViews({ unrated }) {
  const [failed, ...others] = ["failed", "passed", "filtered", "errored"].map(verdictView);
  const noisy = { key: "noisy", title: "Noisy", keeps: (item) => item.noisy };
  const borderline = {
    key: "borderline",
    title: "Borderline",
    keeps: ({ standing }) => standing === "borderline",
  };
  return unrated ? [noisy, failed, borderline, ...others] : [failed, borderline, ...others, noisy];
}

function neighbours(test) {
  const position = run.tests.indexOf(test);
  const step = (to, words) =>
    to && h("a.button", { href: address({ test: to.name }), title: to.name }, words);
  const steps = [
    step(run.tests[position - 1], "← Previous test"),
    step(run.tests[position + 1], "Next test →"),
  ];
  return h("nav.steps", { "aria-label": "Other tests" }, steps);
}

function testPage(test) {
  const { name, lineage, type, passed, failed, filtered, errored } = test;
  const { element, update } = list({
    cases: () => casesOf(test),
    noun: "case",
    views: caseViews(test),
    filters: caseFilters,
    draw: (item) => drawCase(item, test),
  });
  const { long, gloss } = TYPES.get(type);
  const content = [
    h(
      "div.top",
      h("div", h("p.kicker", typeTag(type), ` ${long}: ${gloss}`), h("h1", named(name))),
      neighbours(test),
    ),
    prose(test.description),
    h(
      "dl.stats",
      stat(
        "Failure rate",
        percent(test.rate),
        test.interval
          ? [testMeter(test), `95% interval ${span(test.interval)}`]
          : test.unrated
            ? "too noisy to have one"
            : "no case was judged",
      ),
      !test.unrated && [
        stat("Failed", grouped(failed), `of ${grouped(passed + failed)} judged`),
        stat("Passed", grouped(passed)),
      ],
      filtered > 0 && stat("Filtered", grouped(filtered), "the test does not apply"),
      errored > 0 && stat("Errored", grouped(errored), "no valid answer"),
    ),
    h(
      "ul.lines",
      gatesOf("test", name).map((gate) => gateLine(gate, gate.slice)),
      test.reason && h("li", badge("warn", "stands out"), h("span", withCode(test.reason))),
      changeLines(name, true),
      test.remarks.map((remark) => h("li.muted", h("span", withCode(remark)))),
    ),
    whyCards(test),
    element,
  ];
  return {
    title: name,
    trail: run.capabilities
      .filter((own) => lineage.includes(own.name))
      .map((own) => h("a", { href: address({ capability: own.name }) }, named(own.title))),
    content,
    update,
  };
}
