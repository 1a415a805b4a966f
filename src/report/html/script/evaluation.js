// The page of one evaluation.

function accuracyStats({ top_k: asked, macro_f1: f1 }) {
  const accuracy = ({ k, share, interval }) =>
    stat(`Top-${k} accuracy`, percent(share), interval && `95% interval ${span(interval)}`);
  return [asked.map(accuracy), stat("Macro F1", percent(f1), "the mean over labels")];
}

function labelsCard({ labels }) {
  const columns = [
    {
      title: "Label",
      key: ({ label }) => label,
      cell: ({ label }) => narrowing({ label }, {}, named(label)),
    },
    countColumn("Rows", ({ rows }) => rows),
    shareColumn("Precision", ({ precision }) => precision),
    shareColumn("Recall", ({ recall }) => recall),
    shareColumn("F1", ({ f1 }) => f1),
    meterColumn("F1 as a bar", ({ f1 }) => meter("accent", f1)),
  ];
  return card("Labels", null, table("Labels", columns, labels));
}

function sliceCards({ slices, top_k: asked }) {
  return [...new Set(slices.map(({ column }) => column))].map((column) => {
    const own = slices.filter((slice) => slice.column === column).sort((a, b) => b.rows - a.rows);
    const columns = [
      {
        title: "Value",
        key: ({ value }) => value,
        cell: ({ value }) => narrowing({ column, value }, {}, named(value)),
      },
      countColumn("Rows", ({ rows }) => rows),
      ...asked.map(({ k }, position) => shareColumn(`Top-${k}`, ({ shares }) => shares[position])),
      meterColumn("The first of these as a bar", ({ shares, interval }) =>
        meter("accent", shares[0], interval),
      ),
    ];
    return card(["Slices by ", named(column)], null, table(`Slices by ${column}`, columns, own));
  });
}

function rowFilters({ label, predicted, column, value = "", bin }, { calibration }) {
  const chosen = calibration?.bins.find(({ position }) => String(position) === bin);
  return [
    label !== undefined && {
      keys: ["label"],
      words: ["labelled ", named(label)],
      keeps: (row) => row.truth === label,
    },
    predicted !== undefined && {
      keys: ["predicted"],
      words: ["predicted ", named(predicted)],
      keeps: (row) => row.answer?.label === predicted,
    },
    column !== undefined && {
      keys: ["column", "value"],
      words: [named(column), " = ", named(value)],
      keeps: (row) => row.slices.some((slice) => slice[0] === column && slice[1] === value),
    },
    chosen && {
      keys: ["bin"],
      words: `probability ${binName(chosen)}`,
      keeps: (row) => row.bin === chosen.position,
    },
  ];
}

function evaluationPage(evaluation) {
  const { name, rows, errored, labels, calibration } = evaluation;
  const { element, update } = list({
    owner: evaluation,
    noun: "row",
    views: ["wrong", "right", "errored"].map(verdictView),
    filters: (state) => rowFilters(state, evaluation),
    draw: (row) => drawRow(row, evaluation),
  });
  const matrix = rows > 0 && confusionCard(evaluation);
  const isWide = labels.length > FEW_LABELS;
  const content = [
    h("p.kicker", "Evaluation of ", modelName(run)),
    h("h1", named(name)),
    h(
      "dl.stats",
      stat(
        "Rows",
        grouped(rows),
        errored > 0
          ? badge("warn", `${grouped(errored)} more errored`)
          : counted(labels.length, "label"),
      ),
      accuracyStats(evaluation),
      calibration &&
        stat("Calibration error", points(calibration.error), "the mean gap, in points"),
    ),
    h(
      "ul.lines",
      gatesOf("evaluation", name).map((gate) => gateLine(gate, named(gate.title))),
      changeLines(name, false),
    ),
    rows > 0 && [
      h("div.columns", topKCard(evaluation), calibrationCard(evaluation), trainingCards(run.model)),
      isWide && matrix,
      h(
        "div.columns",
        !isWide && matrix,
        labelsCard(evaluation),
        labels.length > 3 && mistakesCard(evaluation),
        sliceCards(evaluation),
      ),
    ],
    element,
  ];
  return { title: name, trail: [], content, update };
}
