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
  const evidenceCell = element("td", "evidence",
    element("p", "address", addressElement(target.address)), ...evidenceElements(shared, adviceText(target)));
  const node = element("tr", "row", statusCell(target, places, number), evidenceCell);
  const occurrences = placesElements(target, places, shared, withAllPlaces);
  // Links with evidence of their own take both columns, so that it stands beside each.
  if ([...evidenceOf(places)].some((evidence) => ownElements(evidence, shared).length > 0)) {
    evidenceCell.colSpan = 2;
    evidenceCell.append(element("div", "each", ...occurrences));
  } else {
    node.append(element("td", "", ...occurrences));
  }
  node.dataset.row = String(number);
  node.tabIndex = -1;
  return node;
}

/** @param {Place[]} places */
const evidenceOf = (places) => new Set(places.map((place) => place.evidence));

// These are shown together, as each explains the others.
const DRIFT_PARTS = ["drift", "drift_url", "excerpt"];

/**
 * What all of a row's links have in common is shown once. The rest is shown with each link.
 * @param {Place[]} places
 * @returns {Evidence}
 */
function sharedEvidence(places) {
  const [first, ...others] = evidenceOf(places);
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
function placesElements(target, places, shared, withAll) {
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
  return [places.length > 1 && element("p", "occurrences", plural(places.length, "link")), list, more];
}

/**
 * @param {Target} target
 * @param {Place} place
 * @param {Evidence} shared
 */
function placeElement(target, place, shared) {
  const position = element("span", "position code", pathElement(place.file), element("span", "quiet", lineAndColumn(place)));
  const own = ownElements(place.evidence, shared);
  return element("li", "",
    element("div", "",
      element("p", "", position, place.baseline && element("span", `badge ${place.baseline}`, place.baseline), narrowButton(target, place)),
      ...[writtenText(place), recordText(place), keptText(place)].map((text) => text && element("small", "", text)),
      place.label && element("p", "label", quoted(place.label)),
      place.context && element("small", "context", place.context)),
    own.length > 0 && element("div", "own", ...own));
}

/**
 * Shows the part of a link's evidence that the others in its row do not share.
 * @param {Evidence} evidence
 * @param {Evidence} shared
 */
function ownElements(evidence, shared) {
  const own = Object.fromEntries(Object.entries(evidence).filter(([key]) => !(key in shared)));
  return [driftBadge(own), ...evidenceElements(own)].filter(Boolean);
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
