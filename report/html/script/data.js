// The report's data, as html_targets.go writes it.

/**
 * Where one link is written.
 * @typedef {object} Place
 * @property {string} file
 * @property {number} line
 * @property {number} column
 * @property {number} [evidence_index]
 * @property {Evidence} evidence Looked up by that index when the page opens.
 * @property {string} [written] The link as it stands there, if that is not its target's address.
 * @property {string} [record]
 * @property {string} [record_repo]
 * @property {string} [field]
 * @property {Record<string, string>} [kept]
 * @property {string} [label]
 * @property {string} [context]
 * @property {"new" | "known"} [baseline]
 * @property {string} [searchText] Filled by the first search.
 */

/**
 * What can differ among the links to one target, with their anchors, folders and dates.
 * @typedef {object} Evidence
 * @property {string} [kind]
 * @property {string} [detail]
 * @property {string} [title]
 * @property {string} [state]
 * @property {string} [pushed_at]
 * @property {string} [resolved_url]
 * @property {string} [suggestion]
 * @property {"current" | "shifted" | "changed" | "removed"} [drift]
 * @property {string} [drift_url]
 * @property {Excerpt} [excerpt]
 * @property {string} [uncompared] Why the cited lines were not compared.
 */

/**
 * The links that share a target, a status and a reason.
 * @typedef {object} Target
 * @property {string} address
 * @property {string} tile
 * @property {string} status
 * @property {string} [reason]
 * @property {string} [host]
 * @property {string} [repo]
 * @property {string} [former_repo] The name in the address, if the repository has been renamed.
 * @property {string} [advice]
 * @property {Evidence[]} evidence
 * @property {Place[]} places
 * @property {string} [searchText] Filled by the first search.
 */

/** @typedef {{then: Passage, now?: Passage}} Excerpt */
/** @typedef {{first_line: number, text: string}} Passage */

/**
 * Something that links can be narrowed to, or grouped by.
 * @typedef {object} Facet
 * @property {string} one
 * @property {string} many
 * @property {(target: Target, place: Place) => string} nameOf
 * @property {(target: Target) => string | undefined} [aliasOf] Another name by which it can be found.
 * @property {(place: Place) => string} [headingOf] If the name alone does not do above a group.
 */

/** @type {Target[]} */
const targets = JSON.parse(byId("data").textContent ?? "");
for (const target of targets) {
  for (const place of target.places) place.evidence = target.evidence[place.evidence_index ?? 0];
}
const allPlaces = targets.flatMap((target) => target.places);

const keptFields = [...new Set(allPlaces.flatMap((place) => Object.keys(place.kept ?? {})))].sort();

/**
 * @param {Place} place
 * @param {string} field
 */
const keptValue = (place, field) => (place.kept && Object.hasOwn(place.kept, field) ? place.kept[field] : "");

const recordsAreInOneFile = new Set(allPlaces.filter((place) => place.record).map((place) => place.file)).size === 1;

/**
 * Records of two repositories, or of two files, may share an id.
 * @param {Place} place
 */
function recordName({ record, record_repo, file }) {
  if (!record) return "";
  const origin = [record_repo, !recordsAreInOneFile && file].filter(Boolean).join(", ");
  return origin ? `${record} (${origin})` : record;
}

/** @type {Record<string, Facet>} */
const facets = {
  file: { one: "file", many: "files", nameOf: (_, place) => place.file },
  host: { one: "host", many: "hosts", nameOf: (target) => target.host ?? "" },
  repo: { one: "repository", many: "repositories", nameOf: (target) => target.repo ?? "", aliasOf: (target) => target.former_repo },
  record: {
    one: "record", many: "records", nameOf: (_, place) => recordName(place),
    headingOf: (place) => [`record ${recordName(place)}`, keptText(place)].filter(Boolean).join(" · "),
  },
};
for (const field of keptFields) {
  facets[`record.${field}`] = {
    one: field, many: `values of ${field}`, nameOf: (_, place) => keptValue(place, field),
    headingOf: (place) => `${field}: ${keptValue(place, field)}`,
  };
}
const allFacets = Object.keys(facets);

/** @param {string} selector */
const tileNames = (selector) => [...document.querySelectorAll(`${selector} input`)].map((input) => input.getAttribute("value"));
const tilesByUrgency = tileNames(".tile");
const attentionTiles = new Set(tileNames(".tile[data-attention]"));

const hasBaseline = allPlaces.some((place) => place.baseline);

/** A very large report lists only some of its links. */
const isPartial = document.getElementById("limit") !== null;

/** @param {Target} target */
const needsAttention = (target) => attentionTiles.has(target.tile);

/**
 * What each choice of links takes in, other than a single tile.
 * @type {Map<string, {tiles: Set<string | null>, one: string, many: string}>}
 */
const scopes = new Map([
  ["all", { tiles: new Set(tilesByUrgency), one: "link", many: "links" }],
  ["attention", { tiles: attentionTiles, one: "link that needs attention", many: "links that need attention" }],
  ["doubtful", { tiles: new Set(["suspect", "unverified"]), one: "link to open by hand", many: "links to open by hand" }],
]);

/** @param {string} show */
const scopeOf = (show) => scopes.get(show) ?? { tiles: new Set([show]), one: `${show} link`, many: `${show} links` };

/** @param {Evidence} evidence */
const hasDrifted = ({ drift }) => drift !== undefined && drift !== "current";

/** The choices of the drift filter that are not one kind of drift. */
const ANY_DRIFT = "any";
const NOT_COMPARED = "not compared";
