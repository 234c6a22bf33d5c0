// One row of the table: a target's status, its evidence, and where its links are written.

const PLACES_AT_FIRST = 3;
const PLACES_PER_PRESS = 500;

/**
 * @param {Row} row
 * @param {number} number
 * @param {boolean} withAllPlaces
 */
function rowElement({ target, places }, number, withAllPlaces) {
  const shared = sharedEvidence(places);
  const node = element("tr", "row",
    statusCell(target, places, number),
    element("td", "evidence", element("p", "address", addressElement(target.address)), ...evidenceElements(shared, adviceText(target))),
    placesCell(target, places, shared, withAllPlaces));
  node.dataset.row = String(number);
  node.tabIndex = -1;
  return node;
}

// These are shown together, as each explains the others.
const DRIFT_PARTS = ["drift", "drift_url", "excerpt"];

/**
 * What all of a row's links have in common is shown once. The rest is shown with each link.
 * @param {Place[]} places
 * @returns {Evidence}
 */
function sharedEvidence(places) {
  const [first, ...others] = new Set(places.map((place) => place.evidence));
  const isSame = (key) => others.every((other) => JSON.stringify(other[key]) === JSON.stringify(first[key]));
  const driftIsSame = DRIFT_PARTS.every(isSame);
  return Object.fromEntries(Object.entries(first).filter(([key]) => (DRIFT_PARTS.includes(key) ? driftIsSame : isSame(key))));
}

/**
 * @param {Target} target
 * @param {Place[]} places
 * @param {number} number
 */
function statusCell(target, places, number) {
  const drifts = [...new Set(places.map((place) => place.evidence.drift))].map((drift) => driftBadge({ drift }));
  const status = [element("span", `badge ${target.status}`, target.status), target.reason && element("small", "", target.reason)];
  // A green "ok" would belie the drift, which is why such a link is listed.
  const parts = target.tile === "drifted" ? [...drifts, element("small", "", "the link itself works")] : [...status, ...drifts];
  return element("td", "", element("span", "number", String(number)), element("div", "status", ...parts));
}

/** @param {Evidence} evidence */
const driftBadge = (evidence) => evidence.drift && element("span", `badge ${evidence.drift}`, driftText(evidence));

/**
 * @param {Evidence} evidence
 * @param {string} [advice]
 */
function evidenceElements(evidence, advice) {
  return [
    evidence.detail && element("p", "", detailText(evidence)),
    advice && element("p", "advice", advice),
    ...factTexts(evidence).map((text) => text && element("small", "", text)),
    evidence.suggestion && replacementElement("Suggested address", "Copy suggestion", evidence.suggestion),
    evidence.drift_url && replacementElement(driftCaptions[evidence.drift ?? ""], "Copy new address", evidence.drift_url),
    evidence.excerpt && excerptElement(evidence.excerpt),
  ];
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
 * @param {Evidence} shared
 * @param {boolean} withAll
 */
function placesCell(target, places, shared, withAll) {
  const list = element("ul", "places");
  const more = button("inline more", () => {
    const first = list.childElementCount;
    addPlaces(PLACES_PER_PRESS);
    list.children[first].querySelector("button")?.focus();
  });
  /** @param {number} count */
  function addPlaces(count) {
    const shown = list.childElementCount;
    for (const place of places.slice(shown, shown + count)) list.append(placeElement(target, place, shared));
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
 * @param {Evidence} shared
 */
function placeElement(target, place, shared) {
  const position = element("span", "position code", pathElement(place.file), element("span", "quiet", lineAndColumn(place)));
  const own = Object.fromEntries(Object.entries(place.evidence).filter(([key]) => !(key in shared)));
  const ownElements = [driftBadge(own), ...evidenceElements(own)].filter(Boolean);
  return element("li", "",
    element("p", "", position, place.baseline && element("span", `badge ${place.baseline}`, place.baseline), narrowButton(target, place)),
    ...[writtenText(place), recordText(place), keptText(place)].map((text) => text && element("small", "", text)),
    place.label && element("p", "label", quoted(place.label)),
    place.context && element("small", "context", place.context),
    ownElements.length > 0 && element("div", "evidence", ...ownElements));
}

/**
 * Offers to list only the links of the same record, or else of the same file.
 * @param {Target} target
 * @param {Place} place
 */
function narrowButton(target, place) {
  const facet = place.record ? "record" : "file";
  if (view[facet]) return undefined;
  const name = facets[facet].nameOf(target, place);
  const narrow = button("inline narrow", () => narrowTo(facet, name));
  narrow.dataset.text = `only this ${facet}`;
  narrow.ariaLabel = `List only the links in the ${facet} ${name}`;
  return narrow;
}
