// The report's data, as html_targets.go writes it.

/**
 * Where one link is written.
 * @typedef {object} Place
 * @property {string} file
 * @property {number} line
 * @property {number} column
 * @property {string} [written] The link as it stands there, if that is not its target's address.
 * @property {string} [record]
 * @property {string} [field]
 * @property {string} [label]
 * @property {string} [context]
 * @property {boolean} [known]
 * @property {string} [searchText] Filled by the first search.
 */

/**
 * The links that share a target and a verdict.
 * @typedef {object} Target
 * @property {string} address
 * @property {string} kind
 * @property {string} tile
 * @property {string} status
 * @property {string} [host]
 * @property {string} [repo]
 * @property {string} [reason]
 * @property {string} [detail]
 * @property {string} [advice]
 * @property {string} [title]
 * @property {string} [state]
 * @property {string} [resolved_url]
 * @property {string} [suggestion]
 * @property {"current" | "shifted" | "changed" | "removed"} [drift]
 * @property {string} [drift_url]
 * @property {Excerpt} [excerpt]
 * @property {Place[]} places
 * @property {string} [searchText] Filled by the first search.
 */

/** @typedef {{then: Passage, now?: Passage}} Excerpt */
/** @typedef {{first_line: number, text: string}} Passage */
/** @typedef {"file" | "host" | "repo"} Facet Something that links can be narrowed to, or grouped by. */

/** @type {Target[]} */
const targets = JSON.parse(byId("data").textContent ?? "");

/** @type {Record<Facet, {one: string, many: string, nameOf: (target: Target, place: Place) => string}>} */
const facets = {
  file: { one: "file", many: "files", nameOf: (_, place) => place.file },
  host: { one: "host", many: "hosts", nameOf: (target) => target.host ?? "" },
  repo: { one: "repository", many: "repositories", nameOf: (target) => target.repo ?? "" },
};
const allFacets = /** @type {Facet[]} */ (Object.keys(facets));

/** @param {string} selector */
const tileNames = (selector) => [...document.querySelectorAll(`${selector} input`)].map((input) => input.getAttribute("value"));
const tilesByUrgency = tileNames(".tile");
const attentionTiles = new Set(tileNames(".tile[data-attention]"));

const hasBaseline = targets.some((target) => target.places.some((place) => place.known));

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

/** @param {Target} target */
const hasDrifted = (target) => target.drift !== undefined && target.drift !== "current";

/**
 * A link is neither new nor known if it needs no attention, or if there is no baseline.
 * @param {Target} target
 * @param {Place} place
 * @returns {"new" | "known" | ""}
 */
function baselineState(target, place) {
  if (!hasBaseline || !needsAttention(target)) return "";
  return place.known ? "known" : "new";
}
