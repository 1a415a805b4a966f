// How the loss and the accuracy went while the model was trained.

/** `curves` are `{name, points, isDashed}`. The axis runs from 0 to `top`, and `words` writes a value. */
function trainingCard(title, hint, curves, top, words) {
  const drawn = curves.filter(({ points }) => points.length > 0);
  if (drawn.length === 0) return null;
  const steps = [...new Set(drawn.flatMap(({ points }) => points.map(([step]) => step)))].sort(
    (a, b) => a - b,
  );
  const last = Math.max(steps.at(-1), 1);
  const place = ([step, value]) => [
    plotX(step / last),
    plotY(Math.min(Math.max(value / top, 0), 1)),
  ];
  const line = ({ name, points, isDashed }) => [
    svg(isDashed ? "polyline.second" : "polyline", {
      points: points.map((point) => place(point).join(",")).join(" "),
    }),
    points.length <= 30 &&
      points.map((point) => {
        const [cx, cy] = place(point);
        return svg(
          isDashed ? "circle.second" : "circle",
          { cx, cy, r: 3.5 },
          svg("title", `${name}, step ${grouped(point[0])}: ${words(point[1])}`),
        );
      }),
  ];
  const chart = plot({
    name: title,
    xTitle: "step",
    yTitle: drawn.length === 1 ? drawn[0].name.toLowerCase() : "loss",
    yWords: (share) => words(share * top),
    ticks: [0, 0.5, 1].map((share) => [share, grouped(Math.round(share * last))]),
    dots: [],
    guide: drawn.map(line),
  });
  const column = ({ name, points }) => {
    const values = new Map(points);
    return {
      title: name,
      style: "number",
      cell: (step) => (values.has(step) ? words(values.get(step)) : ""),
    };
  };
  const columns = [{ title: "Step", cell: (step) => grouped(step) }, ...drawn.map(column)];
  return card(title, hint, chart, numbersOf(table(title, columns, steps)));
}

function trainingCards({ training }) {
  if (!training) return null;
  const losses = [
    { name: "Training loss", points: training.loss },
    { name: "Validation loss", points: training.validation_loss, isDashed: true },
  ];
  const highest = Math.max(
    0.001,
    ...losses.flatMap(({ points }) => points.map(([, loss]) => loss)),
  );
  const unit = 10 ** Math.floor(Math.log10(highest));
  const accuracy = [
    { name: "Validation accuracy", points: training.validation_accuracy, isDashed: true },
  ];
  // Some trainers log accuracy in percent.
  const whole = training.validation_accuracy.some(([, value]) => value > 1) ? 100 : 1;
  return [
    trainingCard(
      "Loss in training",
      "Solid: the training rows. Dashed: the validation rows.",
      losses,
      Math.ceil(highest / unit) * unit,
      (loss) => String(Number(loss.toPrecision(3))),
    ),
    trainingCard(
      "Accuracy in training",
      "On the validation rows.",
      accuracy,
      whole,
      (value) => `${Number(((100 * value) / whole).toFixed(1))}%`,
    ),
  ];
}
