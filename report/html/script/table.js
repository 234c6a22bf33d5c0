// The table: one page of rows at a time, its sorting, and the ways to reach any row.

const PAGE_SIZE = 100;

const table = /** @type {HTMLTableElement} */ (byId("table"));
const columnHeads = [...table.querySelectorAll("th")];

/** @type {Listing} */
let listing;

/** @param {number} number */
const nearestRow = (number) => Math.max(1, Math.min(number, listing.rows.length));

/**
 * How many rows come before the page that holds this one.
 * @param {number} number
 */
const pageStart = (number) => Math.floor((nearestRow(number) - 1) / PAGE_SIZE) * PAGE_SIZE;

function setUpTable() {
  for (const head of columnHeads) {
    const column = head.dataset.sort ?? "";
    const [first, second] = column === "links" ? [`-${column}`, column] : [column, `-${column}`];
    head.firstElementChild?.addEventListener("click", () => changeView({ sort: view.sort === first ? second : first }));
  }
  byId("previous").addEventListener("click", () => goToRow(pageStart(view.row) + 1 - PAGE_SIZE));
  byId("next").addEventListener("click", () => goToRow(pageStart(view.row) + 1 + PAGE_SIZE));
  byId("go").addEventListener("click", goToTypedRow);
  onEnter(inputById("row-number"), goToTypedRow);
  table.addEventListener("keydown", moveByKey);
}

function drawTable() {
  const start = pageStart(view.row);
  const rows = listing.rows.slice(start, start + PAGE_SIZE);
  for (const body of [...table.tBodies]) body.remove();
  table.append(...bodyElements(rows, start, false));
  table.hidden = byId("keys").hidden = rows.length === 0;
  // Tab stops at one row, from which the arrow keys reach the others.
  table.querySelector(".row")?.setAttribute("tabindex", "0");

  const { column, descending } = parseSort(view.sort);
  for (const head of columnHeads) head.ariaSort = head.dataset.sort !== column ? null : descending ? "descending" : "ascending";

  const end = start + rows.length;
  byId("pager").hidden = listing.rows.length <= PAGE_SIZE;
  byId("range").textContent = `${formatNumber(start + 1)}–${formatNumber(end)} of ${formatNumber(listing.rows.length)}`;
  byId("previous").toggleAttribute("disabled", start === 0);
  byId("next").toggleAttribute("disabled", end === listing.rows.length);
}

/**
 * Makes a table body for each group.
 * @param {Row[]} rows
 * @param {number} start How many rows come before them.
 * @param {boolean} withAllPlaces
 */
function bodyElements(rows, start, withAllPlaces) {
  /** @type {HTMLElement[]} */
  const bodies = [];
  rows.forEach((row, i) => {
    if (row.group !== rows[i - 1]?.group) bodies.push(element("tbody", "", view.group && groupHeading(facets[view.group], row)));
    bodies[bodies.length - 1].append(rowElement(row, start + i + 1, withAllPlaces));
  });
  return bodies;
}

/**
 * @param {Facet} facet
 * @param {Row} row The group's first.
 */
function groupHeading(facet, { group, places }) {
  const name = pathElement(group.name ? (facet.headingOf?.(places[0]) ?? group.name) : `No ${facet.one}`);
  const head = element("th", "", name, " ", element("span", "quiet", plural(group.links, "link")));
  return element("tr", "group", Object.assign(head, { colSpan: columnHeads.length, scope: "rowgroup" }));
}

function goToTypedRow() {
  const input = inputById("row-number");
  goToRow(Number(input.value.replace(/\D/g, "")) || view.row);
  input.value = "";
}

/** @param {number} number */
function goToRow(number) {
  changeView({ row: nearestRow(number) });
  focusRow(view.row);
}

/** @param {number} number */
function focusRow(number) {
  const row = table.querySelector(`[data-row="${nearestRow(number)}"]`);
  if (!(row instanceof HTMLElement)) return;
  row.focus({ preventScroll: true });
  row.scrollIntoView({ block: "nearest" });
}

/** @param {KeyboardEvent} event */
function moveByKey(event) {
  if (!(event.target instanceof HTMLTableRowElement) || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const from = Number(event.target.dataset.row);
  const to = { ArrowUp: from - 1, ArrowDown: from + 1, PageUp: from - PAGE_SIZE, PageDown: from + PAGE_SIZE, Home: 1, End: listing.rows.length }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  if (pageStart(to) === pageStart(from)) focusRow(to);
  else goToRow(to);
}
