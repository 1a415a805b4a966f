// The top-k curve and the calibration chart. Each has its numbers in a table as well.

const PLOT = { width: 440, height: 260, left: 52, right: 420, top: 22, bottom: 216 };
const QUARTERS = [0, 0.25, 0.5, 0.75, 1];

const plotX = (share) => PLOT.left + 14 + share * (PLOT.right - PLOT.left - 28);
const plotY = (share) => PLOT.bottom - share * (PLOT.bottom - PLOT.top);

/** `ticks` are pairs of a place from 0 to 1 and its words; `dots` are `{x, y, interval, radius, title, label}`. */
function plot({ name, xTitle, yTitle, ticks, dots, guide, yWords = (share) => `${100 * share}%` }) {
  const rule = (share) => [
    svg("line.grid", { x1: PLOT.left, x2: PLOT.right, y1: plotY(share), y2: plotY(share) }),
    svg("text.end", { x: PLOT.left - 6, y: plotY(share) + 4 }, yWords(share)),
  ];
  const dot = ({ x, y, interval, radius = 4, title, label }) => [
    svg("line.range", {
      x1: plotX(x),
      x2: plotX(x),
      y1: plotY(interval[0]),
      y2: plotY(interval[1]),
    }),
    svg("circle", { cx: plotX(x), cy: plotY(y), r: radius }, svg("title", title)),
    label && svg("text.strong", { x: plotX(x), y: plotY(interval[1]) - 8 }, label),
  ];
  return svg(
    "svg.plot",
    { viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: "img", "aria-label": name },
    QUARTERS.map(rule),
    ticks.map(([x, words]) => svg("text", { x: plotX(x), y: PLOT.bottom + 18 }, words)),
    svg("text", { x: plotX(0.5), y: PLOT.height - 6 }, xTitle),
    svg("text", { transform: `translate(11 ${plotY(0.5)}) rotate(-90)` }, yTitle),
    guide,
    svg("polyline", { points: dots.map(({ x, y }) => `${plotX(x)},${plotY(y)}`).join(" ") }),
    dots.map(dot),
  );
}

const numbersOf = (content) => h("details", h("summary", "The numbers"), content);
const intervalColumn = {
  title: "95% interval",
  style: "number.muted",
  cell: ({ interval }) => span(interval),
};

function topKCard({ curve, top_k: asked }) {
  if (curve.length < 2) return null;
  const x = (k) => (k - 1) / (curve.length - 1);
  const stride = Math.ceil(curve.length / 10);
  const chart = plot({
    name: "Accuracy for each k",
    xTitle: "k",
    yTitle: "accuracy",
    ticks: curve.filter(({ k }) => k === 1 || k % stride === 0).map(({ k }) => [x(k), k]),
    dots: curve.map(({ k, share, interval }) => {
      const label = asked.some((own) => own.k === k) && percent(share);
      return { x: x(k), y: share, interval, label, title: `top-${k}: ${percent(share)}` };
    }),
  });
  const columns = [
    { title: "k", cell: ({ k }) => k },
    countColumn("Right", ({ correct }) => correct),
    shareColumn("Accuracy", ({ share }) => share),
    intervalColumn,
  ];
  const hint = "How often the right label is among the k most probable, with 95% intervals.";
  return card("Top-k accuracy", hint, chart, numbersOf(table("Top-k accuracy", columns, curve)));
}

const binName = ({ edges }) => `${edges[0].toFixed(1)}–${edges[1].toFixed(1)}`;

function calibrationCard({ calibration, rows }) {
  if (!calibration) return null;
  const chart = plot({
    name: "Accuracy against confidence",
    xTitle: "probability of the predicted label",
    yTitle: "accuracy",
    ticks: QUARTERS.map((share) => [share, share]),
    guide: svg("line.guide", { x1: plotX(0), y1: plotY(0), x2: plotX(1), y2: plotY(1) }),
    dots: calibration.bins.map((bin) => ({
      x: bin.confidence,
      y: bin.accuracy,
      interval: bin.interval,
      radius: 3 + 8 * Math.sqrt(bin.rows / rows),
      title: `${binName(bin)}: ${percent(bin.accuracy)} of ${counted(bin.rows, "row")}`,
    })),
  });
  const columns = [
    {
      title: "Probability",
      cell: (bin) => narrowing({ bin: bin.position, show: "all" }, {}, binName(bin)),
    },
    countColumn("Rows", (bin) => bin.rows),
    shareColumn("Mean", (bin) => bin.confidence),
    shareColumn("Accuracy", (bin) => bin.accuracy),
    intervalColumn,
  ];
  const hint =
    "Below the dashed line the model is too sure of itself. A larger dot holds more rows.";
  return card(
    "Calibration",
    hint,
    chart,
    numbersOf(table("Calibration", columns, calibration.bins)),
  );
}
