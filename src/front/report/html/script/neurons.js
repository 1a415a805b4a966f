// Coverage of neurons, for each capability and layer.

function neuronsCard(coverage) {
  const measures = [
    ["Neuron", "neuron_coverage"],
    ["Section", "section_coverage"],
    ["Boundary", "boundary_coverage"],
  ];
  const nameColumn = (title) => ({ title, cell: (part) => named(part.name) });
  const list = (title, count, parts) => {
    const shares = measures.map(([name, key]) => shareColumn(name, (part) => part[key]));
    const columns = [nameColumn(title), count, ...shares];
    return table(`Coverage by ${title.toLowerCase()}`, columns, parts, 30);
  };
  const crossed = ([name, key]) => {
    const layers = coverage.layers.map((layer, position) =>
      shareColumn(named(layer.name), (part) => part.layers[position]?.[key]),
    );
    const title = `${name} coverage of each capability in each layer`;
    const columns = [nameColumn("Capability"), ...layers];
    return h("details", h("summary", title), table(title, columns, coverage.capabilities, 30));
  };
  const neurons = countColumn("Neurons", (layer) => layer.neurons);
  const inputs = countColumn("Inputs", (part) => part.inputs);
  return card(
    "Coverage",
    run.coverage_legend,
    h(
      "dl.stats.flat",
      measures.map(([name, key]) => stat(`${name} coverage`, percent(coverage[key]))),
      stat("Distinct inputs", grouped(coverage.inputs)),
    ),
    h(
      "div.columns",
      h("div", list("Layer", neurons, coverage.layers)),
      h("div", list("Capability", inputs, coverage.capabilities)),
    ),
    measures.map(crossed),
    h("details", h("summary", "Coverage of each test"), list("Test", inputs, coverage.tests)),
  );
}
