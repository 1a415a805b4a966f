// Where the page lands. A link leads to the top of what it names, and Back to where the reader was.
// No link scrolls or moves the focus by itself.

history.scrollRestoration = "manual";

/** For each step in the history, its `page` with all its folds, and the `place` where it was left. */
const visits = new Map();
let visit = null;
/** The link that is being followed. */
let followed = null;
let isAmending = false;

/** Changes the address with no new step in the history and no move, as each key of a search should. */
function amend(changes) {
  const next = amended(changes);
  isAmending = next !== location.hash;
  if (isAmending) location.replace(next);
}

/** Notes which link a click follows. Says whether it leads to the present address. */
function noteLink({ target, ctrlKey, metaKey, shiftKey, altKey }) {
  followed = ctrlKey || metaKey || shiftKey || altKey ? null : target.closest("a[href]");
  return followed?.href === location.href;
}

function placeNow() {
  const scrollers = [...document.querySelectorAll(".scroller")];
  return {
    top: scrollY,
    focus: followed ?? document.activeElement,
    scrollers: scrollers.map((own) => [own, own.scrollLeft, own.scrollTop]),
  };
}

function returnTo({ top, focus, scrollers }) {
  // A list is drawn again for each address, so its link may have a successor.
  const isSame = (link) => link.href === focus.href && link.textContent === focus.textContent;
  const successor = () => [...document.querySelectorAll(".list a")].find(isSame);
  (focus.isConnected ? focus : successor())?.focus({ preventScroll: true });
  for (const [scroller, left, top] of scrollers) scroller.scrollTo(left, top);
  scrollTo(0, top);
}

/** The tabs and chips of a list lie under its heading, so they move it only if that is hidden. */
function goToList(list, isFromItsHead) {
  if (!isFromItsHead || list.getBoundingClientRect().top < 0) list.scrollIntoView();
  if (!isFromItsHead || !list.contains(document.activeElement)) list.focus({ preventScroll: true });
}

/**
 * Starts a visit to the present address. Gives it, and the function to call once it is drawn.
 * A visit that is new has no `page` yet.
 */
function arrive() {
  const [left, link, stays] = [visit, followed, isAmending];
  if (left?.hasLanded) left.place = placeNow();
  [followed, isAmending] = [null, false];
  const own = (stays ? left : visits.get(history.state)) ?? { id: Math.random() };
  visits.set(own.id, own);
  history.replaceState(own.id, "");
  [visit, own.hasLanded] = [own, false];
  const isFromHead = Boolean(link?.closest(".list > .tools, .list > .chips"));

  const move = () => {
    const [list, isNew] = [document.querySelector(".list"), own.page !== left?.page];
    const narrows = Object.keys(route()).some((key) => !PAGE_KEYS.includes(key));
    // A page that is all list has a box to type in, and starts at its top.
    const box = isNew && own.page.focus;
    if (own.place && !link) return returnTo(own.place);
    if (list && !box && (narrows || isFromHead)) return goToList(list, isFromHead);
    scrollTo(0, 0);
    (box || (left && document.querySelector("main")))?.focus({ preventScroll: true });
  };
  const land = () => {
    if (!stays) move();
    own.hasLanded = true;
  };
  return [own, land];
}

/** What the reader has chosen, if the browser lets a page keep it. A sandboxed frame does not. */
function remembered(storage, key, value) {
  try {
    if (value !== undefined) window[storage].setItem(`checklist ${key}`, value);
    return window[storage].getItem(`checklist ${key}`);
  } catch {
    return null;
  }
}
