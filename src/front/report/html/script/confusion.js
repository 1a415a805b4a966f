// The confusion matrix, and the commonest mistakes.

const MOST_LABELS = 60;
/** With more labels than this, the columns are numbered and the cells are small. */
const FEW_LABELS = 8;
const MOVES = new Map([
  ["ArrowUp", [-1, 0]],
  ["ArrowDown", [1, 0]],
  ["ArrowLeft", [0, -1]],
  ["ArrowRight", [0, 1]],
]);

function confusionCard(evaluation) {
  const { labels: all, confusion } = evaluation;
  const own = all
    .map((label, place) => ({ ...label, place }))
    .filter(({ label }) => !lacks(evaluation)(label));
  const labels = own.slice(0, MOST_LABELS);
  const isDense = labels.length > FEW_LABELS;
  const counts = new Map(
    confusion.map(([truth, predicted, count]) => [truth * all.length + predicted, count]),
  );
  const readout = h(
    "p.readout",
    { "aria-hidden": "true" },
    "Choose a cell to list its rows. The arrow keys move between cells.",
  );

  const cell = (truth, row) => (predicted, column) => {
    const count = counts.get(truth.place * all.length + predicted.place) ?? 0;
    const share = count > 0 ? count / truth.rows : 0;
    const words = `${truth.label} → ${predicted.label}: ${counted(count, "row")}, ${percent(share)} of the label`;
    const point = () => fill(readout, words);
    const attributes = {
      tabindex: row + column === 0 ? 0 : -1,
      "aria-label": words,
      onfocus: point,
      onpointermove: point,
    };
    const link = narrowing(
      { label: truth.label, predicted: predicted.label },
      attributes,
      count > 0 && grouped(count),
    );
    const shade =
      count === 0 ? "none" : row === column ? `hit-${Math.ceil(3 * share)}` : heat(share);
    return h(`td.${shade}${row === column ? ".diagonal" : ""}`, link);
  };
  const number = (position) => isDense && h("span.ordinal", position + 1);
  const head = ({ label }, position) =>
    h("th", { scope: "col", title: label }, h("span.name", named(label)), number(position));
  const row = (truth, position) => {
    const name = h("span.name", named(truth.label));
    return h(
      "tr",
      h("th", { scope: "row", title: truth.label }, name, number(position)),
      labels.map(cell(truth, position)),
    );
  };

  // The matrix is one stop for Tab, however many cells it has.
  const onkeydown = (event) => {
    if (!MOVES.has(event.key) || event.altKey || event.metaKey) return;
    const [[down, across], from] = [MOVES.get(event.key), event.target.closest("td")];
    const to =
      body.rows[from.parentElement.sectionRowIndex + down]?.cells[
        from.cellIndex + across
      ]?.querySelector("a");
    event.preventDefault();
    if (!to) return;
    [event.target.tabIndex, to.tabIndex] = [-1, 0];
    to.focus({ preventScroll: true });
    // The names of the rows and columns stay where they are, so the cell must not pass under them.
    const { offsetWidth, offsetHeight } = corner;
    scrolling.style.scrollPadding = `${offsetHeight + 8}px 4px 4px ${offsetWidth + 8}px`;
    to.scrollIntoView({ block: "nearest", inline: "nearest" });
    frame.scrollIntoView({ block: "nearest" });
  };
  const body = h("tbody", { onkeydown }, labels.map(row));
  const corner = h("td.corner", "true ↓ predicted →");
  const top = h("thead", h("tr", corner, labels.map(head)));
  const matrix = h(
    isDense ? "table.confusion.dense" : "table.confusion",
    { "aria-label": "Confusion matrix" },
    top,
    body,
  );
  const cut =
    own.length > labels.length
      ? ` These are the ${labels.length} commonest of ${grouped(own.length)} labels.`
      : "";
  const hint = `Shaded by the share of the true label's rows. The outlined diagonal is right.${cut}`;
  const scrolling = h("div.scroller", matrix);
  const frame = h("div.pinned", scrolling, readout);
  return card("Confusion matrix", hint, frame);
}

function mistakesCard(evaluation) {
  const { labels, confusion } = evaluation;
  const mistakes = confusion
    .filter(([truth, predicted]) => truth !== predicted && !lacks(evaluation)(labels[truth].label))
    .map(([truth, predicted, count]) => ({
      truth: labels[truth],
      predicted: labels[predicted].label,
      count,
    }))
    .sort((a, b) => b.count - a.count);
  const pair = ({ truth, predicted }) =>
    narrowing({ label: truth.label, predicted }, {}, named(truth.label), " → ", named(predicted));
  const columns = [
    { title: "True → predicted", cell: pair },
    countColumn("Rows", ({ count }) => count),
    shareColumn("Of the label", ({ count, truth }) => count / truth.rows),
  ];
  return (
    mistakes.length > 0 &&
    card("Commonest mistakes", null, table("Commonest mistakes", columns, mistakes))
  );
}
