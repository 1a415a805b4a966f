// A search through the cases of every test, and the rows of every evaluation.

const FIRST_HITS = 2;

function searchPage() {
  const search = searchBox("Search every case");
  const [status, found] = [h("p.hint", { role: "status" }), h("div")];
  const owners = [
    ...run.tests.map((owner) => ({
      owner,
      page: "test",
      noun: "case",
      bad: "failed",
      draw: drawCase,
    })),
    ...run.evaluations.map((owner) => ({
      owner,
      page: "evaluation",
      noun: "row",
      bad: "wrong",
      draw: drawRow,
    })),
  ];

  const group =
    (q) =>
    ({ owner, page, noun, bad, draw, hits }) => {
      const failing = hits.filter(({ verdict }) => verdict === bad);
      const link = h(
        "a",
        { href: address({ [page]: owner.name, q, show: "all" }) },
        named(owner.name),
      );
      const examples = (failing.length > 0 ? failing : hits)
        .slice(0, FIRST_HITS)
        .map((item) => draw(item, owner));
      return card(
        link,
        `${counted(hits.length, noun)}, ${grouped(failing.length)} ${bad}`,
        h("div.cases", examples),
      );
    };

  async function update(state) {
    search.show(state);
    const { q } = state;
    fill(status, q ? "Searching…" : "Type a word, a phrase or the id of a case.");
    const finds = searcher(q);
    const searched = async (one) => ({
      ...one,
      hits: (await casesOf(one.owner).all).filter(finds),
    });
    const groups = q
      ? (await Promise.all(owners.map(searched))).filter(({ hits }) => hits.length > 0)
      : [];
    if (route().q !== q || !found.isConnected) return;
    if (q) fill(status, `${grouped(sum(groups, ({ hits }) => hits.length))} found.`);
    fill(found, groups.map(group(q)));
    highlight(found, q);
  }
  const content = [h("h1", "Search"), h("div.tools.alone", search.box), status, found];
  return { title: "Search", trail: [], content, update, focus: search.box };
}
