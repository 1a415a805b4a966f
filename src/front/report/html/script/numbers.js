// Numbers as words, rounded as in the terminal.

const grouped = (count) => count.toLocaleString("en-US");
const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
const sum = (items, measure) => items.reduce((total, item) => total + measure(item), 0);

function points(share) {
  const value = 100 * share;
  // `toFixed` rounds an exact tie up, where the other reports round it to even.
  return (Math.abs(value % 1) === 0.25 ? Math.trunc(value * 10) / 10 : value).toFixed(1);
}

/** A rare failure does not read as none, nor a rare pass. */
function percent(share) {
  if (isAbsent(share)) return "–";
  const shown = points(share);
  if (shown === "0.0" && share > 0) return "<0.1%";
  return shown === "100.0" && share < 1 ? ">99.9%" : `${shown}%`;
}

const span = (interval) => (interval ? interval.map(points).join("–") : "");

/** The least failure rate of each shade after the first, which is for none at all. */
const SHADES = [Number.MIN_VALUE, 0.1, 0.25, 0.5, 0.75];

function heat(rate) {
  return isAbsent(rate) ? "unrated" : `heat-${SHADES.filter((least) => rate >= least).length}`;
}
