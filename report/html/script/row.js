// One row of the table: a target's status, its evidence, and where its links are written.

const PLACES_AT_FIRST = 3;
const PLACES_PER_PRESS = 500;
const COPIED_MS = 2000;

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
  return element("td", "", element("span", "number", String(number)), element("div", "status",
    element("span", `badge ${target.status}`, target.status),
    target.reason && element("small", "", target.reason),
    target.drift && element("span", `badge ${target.drift}`, driftText(target))));
}

/** @param {Target} target */
function evidenceCell(target) {
  return element("td", "evidence",
    element("p", "address", addressElement(target.address)),
    target.detail && element("p", "", target.detail),
    ...[titleText(target), resolvedText(target)].map((text) => text && element("small", "", text)),
    target.suggestion && replacementElement("Suggested address", "Copy suggestion", target.suggestion),
    target.drift_url && replacementElement("New address of the cited lines", "Copy new address", target.drift_url),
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
    try {
      await navigator.clipboard.writeText(address);
      copy.textContent = "Copied";
    } catch {
      // A page served over plain http has no clipboard.
      getSelection()?.selectAllChildren(link);
      copy.textContent = "Selected: copy it now";
    }
    setTimeout(() => (copy.textContent = action), COPIED_MS);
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
  return element("td", "", list, more);
}

/**
 * @param {Target} target
 * @param {Place} place
 */
function placeElement(target, place) {
  const position = button("position code", () => narrowTo("file", place.file), pathElement(place.file), element("span", "quiet", lineAndColumn(place)));
  position.title = "List only this file's links";
  const state = baselineState(target, place);
  const record = recordText(place);
  return element("li", "",
    element("p", "", position, state && element("span", `badge ${state}`, state)),
    record && element("small", "", record),
    place.label && element("p", "label", quoted(place.label)),
    place.context && element("small", "context", place.context));
}
