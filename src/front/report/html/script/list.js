// A list of cases or rows that can be searched, filtered and paged.

const PAGE = 25;

/**
 * - `cases(state)`: its items, as `casesOf` gives them.
 * - `views`: `{key, title, keeps, isAlways}`, of which the first that has any items is the default.
 * - `filters(state)`: `{keys, words, keeps}` for each further filter that the address holds.
 * - `draw(item)`: its element.
 * - `prompt`, `tools`: the words in its search box, and further controls.
 */
function list({ cases: casesFor, noun, views = [], filters = () => [], draw, prompt, tools }) {
  const search = searchBox(prompt ?? `Search ${noun}s`);
  const [tabs, chips, items, pager] = [
    h("div.tabs"),
    h("div.chips"),
    h("div.cases"),
    h("div.pager"),
  ];
  const status = h("p.hint", { role: "status" }, `Reading the ${noun}s…`);
  const title = h("h2", `${noun[0].toUpperCase()}${noun.slice(1)}s`);
  const head = h("div.tools", title, tools, tabs, search.box);
  const element = h("section.card.list", { tabindex: -1 }, head, chips, status, items, pager);

  // An item keeps its element, and so its open folds, until the search changes.
  let [drawn, latest] = [new Map(), null];
  const showItems = (shown) => {
    sought = patternOf(latest.q);
    for (const item of shown) if (!drawn.has(item)) drawn.set(item, draw(item));
    fill(
      items,
      shown.map((item) => drawn.get(item)),
    );
    highlight(items);
  };

  async function update(state) {
    if (state.q !== latest?.q) drawn = new Map();
    latest = state;
    search.show(state);
    const active = filters(state).filter(Boolean);
    if (state.case)
      active.push({
        keys: [],
        words: `${noun} ${state.case}`,
        keeps: ({ id }) => id === state.case,
      });
    const finds = searcher(state.q);
    const matches = (item) => active.every(({ keeps }) => keeps(item)) && finds(item);

    const cases = casesFor(state);
    if (cases.first && !state.page) {
      const view = state.show ? views.find(({ key }) => key === state.show) : views[0];
      const early = (await cases.first).filter(
        (item) => (view?.keeps(item) ?? true) && matches(item),
      );
      if (state === latest) showItems(early.slice(0, PAGE));
    }
    const all = await cases.all;
    if (state !== latest) return;
    const matching = all.filter(matches);

    const every = { key: "all", title: "All", keeps: () => true };
    const offered = [...views.filter(({ keeps, isAlways }) => isAlways || all.some(keeps)), every];
    const groups = offered.map((view) => ({ ...view, kept: matching.filter(view.keeps) }));
    const { key, kept } =
      groups.find(({ key }) => key === state.show) ??
      groups.find(({ kept }) => kept.length > 0) ??
      groups[0];
    const tab = (view) =>
      choice(
        view.key,
        { show: view.key },
        view.key === key,
        view.title,
        " ",
        h("b", grouped(view.kept.length)),
      );
    refill(tabs, groups.length > 1 && groups.map(tab));
    const lifted = (keys) => Object.fromEntries(keys.map((name) => [name, null]));
    fill(
      chips,
      active.map(({ keys, words }) => chip(lifted(keys), words)),
    );

    const pages = Math.max(1, Math.ceil(kept.length / PAGE));
    const page = Math.min(pages, Math.max(1, Number.parseInt(state.page, 10) || 1));
    const shown = kept.slice((page - 1) * PAGE, page * PAGE);
    const first = (page - 1) * PAGE + 1;
    const range = pages > 1 ? `${grouped(first)}–${grouped(first + shown.length - 1)} of ` : "";
    fill(status, kept.length > 0 ? range + counted(kept.length, noun) : `No ${noun} matches.`);
    showItems(shown);
    const step = (to, words) =>
      to >= 1 && to <= pages && to !== page
        ? h("a.button", { href: amended({ page: to }) }, words)
        : h("span.button", { "aria-hidden": "true" }, words);
    const place = h("span", `Page ${grouped(page)} of ${grouped(pages)}`);
    fill(
      pager,
      pages > 1 && [
        step(1, "First"),
        step(page - 1, "Previous"),
        place,
        step(page + 1, "Next"),
        step(pages, "Last"),
      ],
    );
  }
  return { element, update, box: search.box };
}

function verdictView(key) {
  return {
    key,
    title: key[0].toUpperCase() + key.slice(1),
    keeps: ({ verdict }) => verdict === key,
  };
}
