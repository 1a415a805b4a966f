// Why a test fails: the fillers, templates, groups and replacements that stand out.

/** Few, so that the cases are not pushed out of sight. */
const FIRST_REASONS = 5;
/** More, because the highest group is as telling as the lowest. */
const FIRST_GROUPS = 30;

const failedColumn = {
  title: "Failed",
  key: ({ failed }) => failed,
  cell: ({ failed, judged }) => [grouped(failed), h("span.muted", ` of ${grouped(judged)}`)],
};
const contrastColumns = [
  failedColumn,
  shareColumn("Rate", ({ failed, judged }) => failed / judged),
  meterColumn("Rate as a bar", ({ failed, judged }) => meter("bad", failed / judged)),
  shareColumn("The rest", ({ against }) => against),
];

function suspectsCard({ suspects, looked_at: lookedAt }) {
  const suspect = ({ slot, value }) =>
    isAbsent(slot)
      ? narrowing({ template: value }, {}, named(value))
      : narrowing({ slot, filler: value }, {}, h("code", named(`{${slot}}`)), " = ", named(value));
  const hint = `These fail more than chance explains, allowing for the ${grouped(lookedAt)} that were looked at.`;
  const columns = [{ title: "Filler or template", cell: suspect }, ...contrastColumns];
  return (
    suspects.length > 0 &&
    card(
      "Fillers and templates that fail",
      hint,
      table("Fillers and templates", columns, suspects, FIRST_REASONS),
    )
  );
}

function groupsCard({ slot, label, groups, gap, significant }) {
  const columns = [
    {
      title: "Group",
      key: ({ filler }) => filler,
      cell: ({ filler }) => narrowing({ slot, filler }, {}, named(filler)),
    },
    countColumn("Variants", ({ variants }) => variants),
    { title: "Mean score", key: ({ score }) => score, cell: ({ score }) => score.toFixed(3) },
    meterColumn("Score as a bar", ({ score }) => meter("accent", Math.min(1, Math.max(0, score)))),
    shareColumn("Flip rate", (group) => group.flip_rate),
  ];
  const hint = [
    ["The score is that of ", named(label), `. The widest gap is ${gap.toFixed(3)}, from `],
    [named(groups[0].filler), " to ", named(groups.at(-1).filler)],
    significant ? ": more than chance explains." : ", which chance could explain.",
  ];
  return card(
    ["Groups of ", h("code", named(`{${slot}}`))],
    hint,
    table(`Groups of ${slot}`, columns, groups, FIRST_GROUPS),
  );
}

/** A side that is absent stands for any text. */
function replacementWords({ from, to }) {
  const side = (tag, text) => h("bdi.text", changed(tag, text));
  if (from === "" && to) return ["adding ", side("ins", to)];
  if (to === "" && from) return ["removing ", side("del", from)];
  const [before, after] = [
    ["del", from],
    ["ins", to],
  ].map(([tag, text]) => (text ? side(tag, text) : text === "" ? "nothing" : "anything"));
  return [before, " → ", after];
}

function replacementsCard({ replacements }) {
  const replacement = (own) => [
    narrowing({ from: own.from, to: own.to }, { class: "plain" }, replacementWords(own)),
    own.significant && [" ", badge("warn", "beyond chance")],
  ];
  if (replacements.length === 0) return null;
  const columns = [{ title: "Replacement", cell: replacement }, ...contrastColumns];
  const rows = table("Replacements", columns, replacements, FIRST_REASONS);
  if (replacements.some(({ significant }) => significant)) {
    const hint = "Variants with each replacement, against the test's other variants.";
    return card("Replacements that fail most", hint, rows);
  }
  const summary = h("summary", "No replacement fails more than chance explains. See the worst");
  return h("details.card.slim", summary, rows);
}

/** The groups of one slice or lexicon. Those of one test lead to their cases. */
function breakdownCard({ name, tests, groups }) {
  const words = (value) => (value === "" ? h("span.muted", "(empty)") : named(value));
  const columns = [
    {
      title: "Group",
      key: ({ value }) => value,
      cell: ({ value }) =>
        tests > 1 ? words(value) : narrowing({ slice: name, value }, {}, words(value)),
    },
    failedColumn,
    shareColumn("Rate", (group) => group.failure_rate),
    meterColumn("Rate as a bar", (group) => meter("bad", group.failure_rate, group.interval)),
  ];
  const hint = tests > 1 && `Over the ${grouped(tests)} tests that have these groups.`;
  return card(["By ", named(name)], hint, table(`Rates by ${name}`, columns, groups));
}

function whyCards({ why, slices }) {
  const reasons = why && [suspectsCard(why), why.groups.map(groupsCard), replacementsCard(why)];
  return h("div.columns", slices.map(breakdownCard), reasons);
}
