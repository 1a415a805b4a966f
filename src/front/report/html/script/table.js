// Tables that can be sorted, and that show their first rows.

/** Lets wide content scroll on its own, by keyboard too. */
function scroller(name, content) {
  return h("div.scroller", { tabindex: 0, role: "group", "aria-label": name }, content);
}

/**
 * It sorts by any column with a `key`, and keeps that order while the tab is open.
 * A column is `{title, cell, key, style, shade}`; the first one heads its row.
 */
function table(name, columns, items, firstRows = 12, kind = "rows") {
  const [body, more] = [h("tbody"), h("div.more")];
  let [rows, shown] = [items, items.length <= firstRows + 2 ? items.length : firstRows];
  const cell =
    (item) =>
    ({ cell, style, shade }, position) =>
      position === 0
        ? h("th", { scope: "row" }, cell(item))
        : h(`td.${shade?.(item) ?? style ?? "number"}`, cell(item));
  const grow = () => {
    shown += 200;
    draw();
    body.closest(".scroller").focus({ preventScroll: true });
  };
  const draw = () => {
    fill(
      body,
      rows.slice(0, shown).map((item) => h("tr", columns.map(cell(item)))),
    );
    const rest = rows.length - shown;
    fill(more, rest > 0 && h("button", { onclick: grow }, `Show more (${grouped(rest)} left)`));
  };
  const memory = JSON.stringify([location.pathname, PAGE_KEYS.map((key) => route()[key]), name]);
  const sort = (position, way) => {
    const key = columns[position]?.key;
    if (!key) return;
    for (const head of heads) head.ariaSort = null;
    heads[position].ariaSort = way > 0 ? "ascending" : "descending";
    const value = (item) => key(item) ?? -Infinity;
    rows = items.toSorted((a, b) => way * ((value(a) > value(b)) - (value(a) < value(b))));
    remembered("sessionStorage", memory, `${position} ${way}`);
  };
  const heads = columns.map(({ title, key, style }, position) => {
    const onclick = () => {
      sort(position, heads[position].ariaSort === "ascending" ? -1 : 1);
      draw();
    };
    const content = key ? h("button.sort", { onclick }, title) : title;
    return h(`th.${position === 0 ? "words" : (style ?? "number")}`, { scope: "col" }, content);
  });
  sort(...(remembered("sessionStorage", memory)?.split(" ").map(Number) ?? []));
  draw();
  return [scroller(name, h(`table.${kind}`, h("thead", h("tr", heads)), body)), more];
}

const countColumn = (title, key) => ({ title, key, cell: (item) => grouped(key(item)) });
const shareColumn = (title, key) => ({ title, key, cell: (item) => percent(key(item)) });
const meterColumn = (title, cell) => ({ title: h("span.unseen", title), style: "gauge", cell });
