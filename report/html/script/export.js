// Taking the view's whole list away, as CSV with a row for each link.

/** @type {Record<string, (target: Target, place: Place) => string | number | boolean | undefined>} */
const csvColumns = {
  file: (_, place) => place.file,
  line: (_, place) => place.line,
  column: (_, place) => place.column,
  kind: (_, place) => place.evidence.kind,
  url: (target, place) => place.written ?? target.address,
  status: (target) => target.status,
  reason: (target) => target.reason,
  drift: (_, place) => place.evidence.drift,
  suggestion: (_, place) => place.evidence.suggestion,
  known: (_, place) => place.baseline === "known",
  detail: (_, place) => place.evidence.detail,
  record: (_, place) => place.record,
  field: (_, place) => place.field,
  record_repo: (_, place) => place.record_repo,
  drift_url: (_, place) => place.evidence.drift_url,
  pushed_at: (_, place) => place.evidence.pushed_at,
};
for (const field of keptFields) {
  csvColumns[field.toLowerCase() in csvColumns ? `record.${field}` : field] = (_, place) => keptValue(place, field);
}

function setUpExport() {
  byId("download").addEventListener("click", () => {
    // Without a byte order mark, Excel takes the file for a legacy encoding.
    const href = URL.createObjectURL(new Blob(["\ufeff", listAsCSV()], { type: "text/csv" }));
    Object.assign(element("a", ""), { href, download: "links.csv" }).click();
    URL.revokeObjectURL(href);
  });
  const copy = byId("copy-list");
  copy.addEventListener("click", async () => flash(copy, (await copyText(listAsCSV())) ? "Copied" : "No clipboard here", "Copy CSV"));
}

function listAsCSV() {
  const cellsOf = Object.values(csvColumns);
  const rows = listing.rows.flatMap(({ target, places }) => places.map((place) => cellsOf.map((cellOf) => String(cellOf(target, place) ?? ""))));
  return [Object.keys(csvColumns), ...rows].map((cells) => `${cells.map(csvCell).join(",")}\n`).join("");
}

/**
 * Guards against formulas as the CSV report does.
 * @param {string} text
 */
function csvCell(text) {
  const cell = /^[=+\-@\t\r]/.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
}
