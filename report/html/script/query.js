// From a view to its rows: filtering, grouping and sorting. Nothing here touches the page.

/** @typedef {{name: string, links: number}} Group The name is empty for links that belong to none. */

/**
 * @typedef {object} Row
 * @property {Target} target
 * @property {Place[]} places Only those that pass the filters, the new ones first.
 * @property {Group} group
 * @property {number} urgency The lower, the sooner the reader should see it.
 */

/** @typedef {{target: Target, places: Place[]}} Match */

/**
 * @typedef {object} Listing
 * @property {Row[]} rows
 * @property {Match[]} matches The links that pass the filters, whatever their tiles.
 * @property {number} links How many links the rows hold.
 * @property {number} elsewhere How many more pass the filters, but are in tiles that are not shown.
 * @property {Map<string, number>} byTile How many pass the filters in each tile.
 */

/** @type {Map<string, (a: Row, b: Row) => number>} */
const orders = new Map([
  ["status", (a, b) => a.urgency - b.urgency],
  ["address", (a, b) => compareText(a.target.address, b.target.address)],
  ["links", (a, b) => a.places.length - b.places.length],
]);

/**
 * @param {string} a
 * @param {string} b
 */
const compareText = (a, b) => (a < b ? -1 : Number(a > b));

/** @param {string} sort */
const parseSort = (sort) => ({ column: sort.replace(/^-/, ""), descending: sort.startsWith("-") });

/**
 * @param {View} view
 * @returns {Listing}
 */
function listingOf(view) {
  /** @type {Listing} */
  const listing = { rows: [], matches: matchesOf(view), links: 0, elsewhere: 0, byTile: new Map() };
  const shown = scopeOf(view.show).tiles;
  /** @type {Map<string, Group>} */
  const groups = new Map();
  for (const { target, places: passed } of listing.matches) {
    listing.byTile.set(target.tile, (listing.byTile.get(target.tile) ?? 0) + passed.length);
    if (!shown.has(target.tile)) {
      listing.elsewhere += passed.length;
      continue;
    }
    listing.links += passed.length;
    for (const [name, places] of byGroupName(view.group, target, passed)) {
      const group = groups.get(name) ?? { name, links: 0 };
      groups.set(name, group);
      group.links += places.length;
      places.sort((a, b) => Number(b.baseline === "new") - Number(a.baseline === "new"));
      listing.rows.push({ target, places, group, urgency: urgencyOf(target, places[0]) });
    }
  }
  listing.rows.sort(orderOf(view.sort));
  return listing;
}

/**
 * @param {View} view
 * @returns {Match[]}
 */
function matchesOf(view) {
  const isFound = searchOf(view.search);
  const chosen = allFacets.filter((facet) => view[facet]);
  /** @type {(target: Target, place: Place) => boolean} */
  const passes = (target, place) =>
    (!view.kind || place.evidence.kind === view.kind) &&
    (!view.drift || hasDrift(place.evidence, view.drift)) &&
    (!view.baseline || place.baseline === view.baseline) &&
    chosen.every((key) => facets[key].nameOf(target, place) === view[key] || facets[key].aliasOf?.(target) === view[key]) &&
    isFound(target, place);
  const matches = targets.map((target) => ({ target, places: target.places.filter((place) => passes(target, place)) }));
  return matches.filter(({ places }) => places.length > 0);
}

/**
 * @param {Evidence} evidence
 * @param {string} choice
 */
function hasDrift(evidence, choice) {
  if (choice === ANY_DRIFT) return hasDrifted(evidence);
  if (choice === NOT_COMPARED) return evidence.uncompared !== undefined;
  return evidence.drift === choice;
}

/**
 * Every word must be found somewhere, except that "record 20" means that record and no other.
 * @param {string} query
 * @returns {(target: Target, place: Place) => boolean}
 */
function searchOf(query) {
  const words = wordsOf(query);
  const at = words.indexOf("record");
  const id = at >= 0 ? words[at + 1]?.replace(/,$/, "") : undefined;
  // Otherwise it is only a word, as in "record player".
  const namesRecord = id !== undefined && allPlaces.some(({ record }) => record && (/\d/.test(id) || record.toLowerCase() === id));
  if (namesRecord) words.splice(at, 2);
  return (target, place) =>
    (!namesRecord || place.record?.toLowerCase() === id) &&
    words.every((word) => targetSearchText(target).includes(word) || placeSearchText(place).includes(word));
}

/**
 * Splits a target's places, since they can be in several files.
 * @param {string} facet
 * @param {Target} target
 * @param {Place[]} places
 */
function byGroupName(facet, target, places) {
  /** @type {Map<string, Place[]>} */
  const parts = new Map();
  for (const place of places) {
    const name = facet && facets[facet].nameOf(target, place);
    const part = parts.get(name) ?? [];
    parts.set(name, part);
    part.push(place);
  }
  return parts;
}

/**
 * Every new finding comes before all others, and then the tiles' order applies.
 * @param {Target} target
 * @param {Place} place
 */
function urgencyOf(target, place) {
  const isNew = place.baseline === "new";
  return tilesByUrgency.indexOf(target.tile) + (isNew ? 0 : tilesByUrgency.length);
}

/**
 * The largest group is first, and rows that tie are in the order of their files and lines.
 * @param {string} sort
 * @returns {(a: Row, b: Row) => number}
 */
function orderOf(sort) {
  const { column, descending } = parseSort(sort);
  const compare = /** @type {(a: Row, b: Row) => number} */ (orders.get(column));
  return (a, b) =>
    Number(!a.group.name) - Number(!b.group.name) || b.group.links - a.group.links || compareText(a.group.name, b.group.name) ||
    (descending ? compare(b, a) : compare(a, b)) ||
    compareText(a.places[0].file, b.places[0].file) || a.places[0].line - b.places[0].line || a.places[0].column - b.places[0].column;
}
