// Paper gets a table of its own, with all of the view's rows and every occurrence.

// This is about a thousand pages. Many more would stall the browser.
const MOST_LINKS_PRINTED = 10_000;

function setUpPrinting() {
  addEventListener("beforeprint", drawPaper);
  addEventListener("afterprint", () => byId("paper").replaceChildren());
}

function drawPaper() {
  /** @type {Row[]} */
  const rows = [];
  let room = MOST_LINKS_PRINTED;
  for (const row of listing.rows) {
    if (room <= 0) break;
    rows.push({ ...row, places: row.places.slice(0, room) });
    room -= row.places.length;
  }
  const notice = `Only the first ${formatNumber(MOST_LINKS_PRINTED)} links are printed. Use a filter to print others, or see the CSV report.`;
  byId("paper").replaceChildren(element("div", "",
    listing.links > MOST_LINKS_PRINTED && element("p", "problem", notice),
    rows.length > 0 && element("table", "", table.tHead?.cloneNode(true), ...bodyElements(rows, 0, true))));
}
