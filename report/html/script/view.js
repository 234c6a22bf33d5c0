// The view is all that the reader has chosen. The page is drawn from it alone,
// and the address's fragment holds it, for reloading, going back and sharing.

/**
 * An empty filter lets every link through. Each facet is a filter too, under its own key.
 * @typedef {Choices & Record<string, string | number>} View
 */

/**
 * @typedef {object} Choices
 * @property {string} show The name of a tile or a scope.
 * @property {string} search
 * @property {string} kind
 * @property {string} drift A kind of drift, ANY_DRIFT or NOT_COMPARED.
 * @property {string} baseline "new" or "known".
 * @property {string} group The key of a facet.
 * @property {string} sort A column's name, after a "-" for descending order.
 * @property {number} row A row on the page that is shown, counted from 1.
 */

const noFilters = { search: "", ...Object.fromEntries(allFacets.map((facet) => [facet, ""])), kind: "", drift: "", baseline: "" };
const filterNames = Object.keys(noFilters);

/** @type {Readonly<View>} */
const openingView = { show: targets.some(needsAttention) || isPartial ? "attention" : "all", ...noFilters, group: "", sort: "status", row: 1 };
const viewKeys = Object.keys(openingView);

let view = openingView;

const filtersInUse = () => filterNames.filter((name) => view[name]);

/**
 * Ignores what the controls do not offer: the address may be mistyped, or come from another report.
 * @param {string} fragment
 * @returns {View}
 */
function parseView(fragment) {
  const given = new URLSearchParams(fragment.slice(1));
  const values = viewKeys.map((key) => {
    const value = given.get(key);
    return [key, value && isOffered(key, value) ? value : openingView[key]];
  });
  return { ...Object.fromEntries(values), row: Number.parseInt(given.get("row") ?? "", 10) || 1 };
}

function viewAddress() {
  const changed = viewKeys.filter((key) => view[key] !== openingView[key]);
  const address = new URL(location.href);
  address.hash = new URLSearchParams(changed.map((key) => [key, String(view[key])])).toString();
  return address.href;
}

/**
 * Changes the view, and returns to the first row unless the change names one.
 * @param {Partial<View>} change
 * @param {"pushState" | "replaceState"} record Whether Back undoes this change by itself.
 */
function changeView(change, record = "pushState") {
  view = { ...view, row: 1, ...change };
  try {
    if (viewAddress() !== location.href) history[record](null, "", viewAddress());
  } catch {
    // A sandboxed preview may not touch its history, and works without.
  }
  draw();
}

function loadView() {
  view = parseView(location.hash);
  draw();
}
