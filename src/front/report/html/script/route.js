// What is on show lives in the address's fragment, so that any view can be shared as a link.

/** These say which page is on show. Any other key narrows its list. */
const PAGE_KEYS = ["model", "test", "evaluation", "change", "dispute", "overview", "search"];

function route() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** It stays with the model on show, unless `state` names another. */
function address(state) {
  const entries = Object.entries({ model: runs.length > 1 && run.number, ...state });
  const fragment = String(new URLSearchParams(entries.filter(([, value]) => !isAbsent(value))));
  // An empty fragment would scroll to the top.
  return `#${fragment || "&"}`;
}

/** The present address with some changes, back on the first page of its list. */
function amended(changes) {
  return address({ model: null, ...route(), page: null, case: null, ...changes });
}

/** A link that narrows the list on this page. */
function narrowing(changes, attributes, ...children) {
  const { test, evaluation } = route();
  return h("a", { href: address({ test, evaluation, ...changes }), ...attributes }, children);
}
