// One row of the table: a target's status, its evidence, and where its links are written.

const PLACES_AT_FIRST = 3;
const PLACES_PER_PRESS = 500;

/**
 * @param {Row} row
 * @param {number} number
 * @param {boolean} withAllPlaces
 */
function rowElement({ target, places }, number, withAllPlaces) {
  const node = element("tr", "row", statusCell(target, number), evidenceCell(target), placesCell(target, places, withAllPlaces));
  node.dataset.row = String(number);
  node.tabIndex = -1;
  return node;
}

/**
 * @param {Target} target
 * @param {number} number
 */
function statusCell(target, number) {
  const drift = target.drift && element("span", `badge ${target.drift}`, driftText(target));
  const status = [element("span", `badge ${target.status}`, target.status), target.reason && element("small", "", target.reason)];
  // A green "ok" would belie the drift, which is why such a link is listed.
  const parts = target.tile === "drifted" ? [drift, element("small", "", "the link itself works")] : [...status, drift];
  return element("td", "", element("span", "number", String(number)), element("div", "status", ...parts));
}

/** @param {Target} target */
function evidenceCell(target) {
  return element("td", "evidence",
    element("p", "address", addressElement(target.address)),
    target.detail && element("p", "", target.detail),
    target.advice && element("p", "advice", adviceText(target)),
    ...[titleText(target), resolvedText(target)].map((text) => text && element("small", "", text)),
    target.suggestion && replacementElement("Suggested address", "Copy suggestion", target.suggestion),
    target.drift_url && replacementElement(driftCaptions[target.drift ?? ""], "Copy new address", target.drift_url),
    target.excerpt && excerptElement(target.excerpt));
}

/**
 * @param {string} caption
 * @param {string} action
 * @param {string} address
 */
function replacementElement(caption, action, address) {
  const link = addressElement(address);
  const copy = button("copy", async () => {
    const isCopied = await copyText(address);
    if (!isCopied) getSelection()?.selectAllChildren(link);
    flash(copy, isCopied ? "Copied" : "Selected: copy it now", action);
  }, action);
  copy.setAttribute("aria-live", "polite");
  return element("div", "replacement", element("p", "", element("small", "", caption), link), copy);
}

/**
 * @param {Target} target
 * @param {Place[]} places
 * @param {boolean} withAll
 */
function placesCell(target, places, withAll) {
  const list = element("ul", "places");
  const more = button("inline more", () => {
    const first = list.childElementCount;
    addPlaces(PLACES_PER_PRESS);
    list.children[first].querySelector("button")?.focus();
  });
  /** @param {number} count */
  function addPlaces(count) {
    const shown = list.childElementCount;
    for (const place of places.slice(shown, shown + count)) list.append(placeElement(target, place));
    const left = places.length - list.childElementCount;
    more.hidden = left === 0;
    more.textContent = left > PLACES_PER_PRESS ? `Show ${PLACES_PER_PRESS} of ${formatNumber(left)} more` : `Show ${left} more`;
  }
  addPlaces(withAll ? places.length : PLACES_AT_FIRST);
  return element("td", "", places.length > 1 && element("p", "occurrences", plural(places.length, "link")), list, more);
}

/**
 * @param {Target} target
 * @param {Place} place
 */
function placeElement(target, place) {
  const position = element("span", "position code", pathElement(place.file), element("span", "quiet", lineAndColumn(place)));
  const narrow = button("inline narrow", () => narrowTo("file", place.file));
  narrow.ariaLabel = `List only the links in ${place.file}`;
  const state = baselineState(target, place);
  const record = recordText(place);
  return element("li", "",
    element("p", "", position, state && element("span", `badge ${state}`, state), !view.file && narrow),
    place.written && element("small", "", writtenText(place)),
    record && element("small", "", record),
    place.label && element("p", "label", quoted(place.label)),
    place.context && element("small", "context", place.context));
}
