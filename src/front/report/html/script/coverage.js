// Accuracy against coverage: what the model can assign by itself at each threshold.

/** With all its digits, since fewer would assign other rows. */
function thresholdOf({ short_threshold: value }) {
  if (isAbsent(value)) return "";
  return Number(value.toFixed(2)) === value ? value.toFixed(2) : String(value);
}

const CUT_COLUMNS = [
  { title: "Assigned", cell: ({ coverage }) => percent(coverage) },
  { title: "Precision", cell: ({ precision }) => percent(precision) },
  intervalColumn,
  { title: "Recall", cell: ({ recall }) => percent(recall) },
];

function coverageCards({ coverage }) {
  if (!coverage) return null;
  const { curve, targets, thresholds } = coverage;
  const recalls = curve.map((cut) => `${plotX(cut.coverage)},${plotY(cut.recall)}`);
  const chart = plot({
    name: "Precision against coverage",
    xTitle: "rows assigned, from the most confident",
    yTitle: "precision",
    ticks: QUARTERS.map((share) => [share, `${100 * share}%`]),
    guide: svg("polyline.second", { points: recalls.join(" ") }),
    dots: curve.map((cut) => ({
      x: cut.coverage,
      y: cut.precision,
      interval: cut.interval,
      radius: 3,
      title: `threshold ${thresholdOf(cut)}: ${percent(cut.precision)} right of the ${percent(cut.coverage)} assigned`,
    })),
  });
  const threshold = { title: "Threshold", cell: thresholdOf };
  const lines = [
    ...thresholds.map((cut) => ({ name: "As given", ...cut })),
    ...targets.flatMap(({ precision, reached, cross_validated: elsewhere }) => {
      const name = `For ${Number((100 * precision).toFixed(6))}%`;
      if (!reached) return [{ name: `${name}: no threshold` }];
      return [
        { name, ...reached },
        { name: h("span.muted", "cross-validated"), ...elsewhere },
      ];
    }),
    { name: "Every row", ...curve.at(-1) },
  ];
  const first = { title: "Wanted precision", cell: ({ name }) => name };
  return h(
    "div.columns",
    card(
      "Accuracy against coverage",
      "The dashed line is recall: the share of all rows, assigned or not, that is assigned rightly.",
      chart,
      numbersOf(table("Accuracy against coverage", [threshold, ...CUT_COLUMNS], curve, 20)),
    ),
    card(
      "Thresholds",
      "A row is assigned if its confidence is at least the threshold. One that is picked on these rows is optimistic; cross-validation picks each row's on other rows.",
      table("Thresholds", [first, threshold, ...CUT_COLUMNS], lines),
    ),
  );
}
