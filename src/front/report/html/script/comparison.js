// How the run differs from its baseline: in all, and for one test.

function changeBadge({ status, known, unchecked, fails, paired }) {
  if (status === "regressed")
    return isAbsent(known) ? badge("bad", "regression") : badge("warn", "worse, but known");
  if (unchecked) return badge(fails ? "bad" : "warn", "not paired");
  if (status === "improved") return badge("good", "improvement");
  return badge("quiet", paired > 0 ? "within noise" : "not compared");
}

/** An evaluation has a change for each k, and may share its name with a test. */
const changeKey = ({ capability, title }) => (isAbsent(capability) ? `evaluation ${title}` : title);
const changeLink = (change, words) =>
  change.changed > 0 ? h("a", { href: address({ change: changeKey(change) }) }, words) : words;
const changeRemark = ({ unchecked, remark }) => [unchecked, remark].filter(Boolean).join("; ");

/** For the page of the test, or else the evaluation, named `name`. */
function changeLines(name, isTest) {
  const line = (change) => {
    const { title, paired, before, after, newly_failing: failing, newly_passing: passing } = change;
    const counts = changeLink(
      change,
      `${grouped(failing)} newly failing, ${grouped(passing)} newly passing`,
    );
    const moved = paired > 0 && [
      `${percent(before)} ${isTest ? "failed" : "were right"} in the baseline, ${percent(after)} now: `,
      counts,
    ];
    const remarks = [changeRemark(change), change.noise].filter(Boolean).map(withCode);
    return h(
      "li",
      changeBadge(change),
      h("span", !isTest && [named(title), ": "], joined([moved, ...remarks], "; ")),
    );
  };
  return run.comparison?.changes
    .filter((change) => change.name === name && isAbsent(change.capability) !== isTest)
    .map(line);
}

function comparisonCard({ baseline, headline, fails, faults, notes, changes }) {
  const gravity = ({ fails, status }) =>
    2 * fails + (status === "regressed" || status === "improved");
  const moved = changes
    .filter((change) => change.changed > 0 || changeRemark(change))
    .sort((a, b) => gravity(b) - gravity(a));
  const name = (change) => [
    changeLink(change, named(change.title)),
    " ",
    !isAbsent(change.capability) && h("small.muted", named(change.capability)),
    [changeRemark(change), change.noise].filter(Boolean).map((note) => h("p.note", withCode(note))),
  ];
  const columns = (noun, measure) => [
    { title: noun, cell: name },
    { title: "Finding", style: "words", cell: changeBadge },
    shareColumn(`${measure} before`, ({ before }) => before),
    shareColumn(`${measure} now`, ({ after }) => after),
    countColumn("Newly failing", (change) => change.newly_failing),
    countColumn("Newly passing", (change) => change.newly_passing),
    { title: "Points", key: ({ change }) => change, cell: (change) => change.points ?? "–" },
    { title: "95% interval", style: "number.muted", cell: ({ interval }) => interval },
  ];
  const changeTable = (isTest, noun, measure) => {
    const own = moved.filter(({ capability }) => isAbsent(capability) !== isTest);
    return own.length > 0 && h("div.wide", table(`${noun}s`, columns(noun, measure), own));
  };
  const tone = fails ? "bad" : changes.some(({ paired }) => paired > 0) ? "good" : "warn";
  const same = changes.length - moved.length;
  return card(
    ["Compared with ", h("code", named(baseline))],
    null,
    h(
      "p.finding",
      sign(tone),
      " ",
      headline,
      changes.some((change) => change.fails && change.unchecked) &&
        "; some rates could not be paired",
      ".",
    ),
    faults.map((fault) => h("p.lead", withCode(fault))),
    notes.map((note) => h("p.hint", withCode(note))),
    changeTable(true, "Test", "Failure rate"),
    changeTable(false, "Evaluation", "Accuracy"),
    same > 0 &&
      h(
        "p.hint",
        `No case changed its verdict in ${counted(same, moved.length > 0 ? "other rate" : "rate")}.`,
      ),
  );
}

function changePage(change) {
  const { name, title, capability, evidence } = change;
  const view = (key) => ({
    key,
    title: `Newly ${key}`,
    keeps: ({ shift }) => shift === `newly_${key}`,
  });
  const { element, update } = list({
    cases: () => casesOf(change),
    noun: "case",
    views: ["failing", "passing", "filtered", "errored"].map(view),
    draw: (item) => drawContest(item, { change: changeKey(change) }, ["Before", "Now"]),
  });
  const measure = isAbsent(capability) ? "Accuracy" : "Failure rate";
  const content = [
    h("p.kicker", "Compared with ", h("code", named(run.comparison.baseline))),
    h("h1", named(title)),
    h(
      "dl.stats",
      stat(
        `${measure} before`,
        percent(change.before),
        `of ${counted(change.paired, "paired case")}`,
      ),
      stat(`${measure} now`, percent(change.after), [
        changeBadge(change),
        evidence && [" ", withCode(evidence)],
      ]),
      stat(
        "Change in points",
        change.points ?? "–",
        change.interval && `95% interval ${change.interval}`,
      ),
    ),
    changeRemark(change) && h("p.lead", withCode(changeRemark(change))),
    element,
  ];
  const owner = address(isAbsent(capability) ? { evaluation: name } : { test: name });
  return { title: "Changes", trail: [h("a", { href: owner }, named(name))], content, update };
}
