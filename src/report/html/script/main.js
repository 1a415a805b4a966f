// The frame of the page, and which view the address asks for.

const [trail, main] = [h("nav.trail", { "aria-label": "Breadcrumb" }), h("main", { tabindex: -1 })];
const HOME = address({ overview: "" });

function missingPage(noun, name) {
  const words = [`This report has no ${noun} named “`, named(name), "”. ", h("a", { href: HOME }, "See what it has.")];
  return { title: "Not found", trail: [], content: [h("h1", "Not found"), h("p", words)] };
}

function pageFor({ test, evaluation, search, overview }) {
  const find = (noun, all, name, page) => {
    const found = all.find((own) => own.name === name);
    return [`${noun} ${name}`, () => (found ? page(found) : missingPage(noun, name))];
  };
  if (test !== undefined) return find("test", run.tests, test, testPage);
  if (evaluation !== undefined) return find("evaluation", run.evaluations, evaluation, evaluationPage);
  if (search !== undefined) return ["search", searchPage];
  const isOneEvaluation = run.tests.length === 0 && run.evaluations.length === 1 && overview === undefined;
  return isOneEvaluation ? pageFor({ evaluation: run.evaluations[0].name }) : ["overview", overviewPage];
}

let current = null;
let overviewScroll = 0;

async function show() {
  const state = route();
  const [key, make] = pageFor(state);
  const previous = current;
  const isNew = key !== previous?.key;
  if (isNew) {
    if (previous?.key === "overview") overviewScroll = scrollY;
    current = { key, ...make() };
    const { title, content } = current;
    document.title = visible([title, run.suite.name, "checklist"].filter(Boolean).join(" · "));
    const here = title !== undefined && h("span", { "aria-current": "page" }, named(title));
    const steps = [h("a.home", { href: HOME }, named(run.suite.name)), ...(current.trail ?? []), here];
    fill(trail, joined(steps, " / "));
    fill(main, content);
    if (previous) (current.focus ?? main).focus({ preventScroll: true });
    scrollTo(0, 0);
  }
  main.ariaBusy = "true";
  await current.update?.(state);
  if (current.key !== key) return;
  main.ariaBusy = "false";
  // A link that narrows a list is a link to that list.
  const narrows = Object.keys(state).some((name) => !["test", "evaluation", "overview"].includes(name));
  if (isNew && narrows) main.querySelector(".list")?.scrollIntoView();
  else if (isNew && key === "overview") scrollTo(0, overviewScroll);
}

function showOrExplain() {
  show().catch((error) => {
    current = null;
    const cure = "It needs a browser from 2024 or later, and the whole file.";
    fill(main, h("h1", "This part of the report cannot be shown"), h("p", cure), h("p", h("code", String(error))));
    reportError(error);
  });
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
}

function searchOnSlash(event) {
  const box = main.querySelector("input[type=search]");
  if (event.key !== "/" || event.ctrlKey || event.metaKey || !box || event.target === box) return;
  event.preventDefault();
  box.focus();
}

const actions = [
  h("a.button", { href: address({ search: "" }) }, "Search"),
  h("button", { onclick: switchTheme, "aria-label": "Switch between light and dark", title: "Light or dark" }, h("span.moon")),
];
document.getElementById("plain").replaceWith(h("header.masthead", h("div", trail, actions)), main);
addEventListener("hashchange", showOrExplain);
addEventListener("keydown", searchOnSlash);
showOrExplain();
