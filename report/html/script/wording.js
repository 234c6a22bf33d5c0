// The words that the table shows. The search reads the same ones, so it finds whatever is visible.

const formatNumber = new Intl.NumberFormat("en").format;

/**
 * @param {number} count
 * @param {string} one
 * @param {string} many
 */
const plural = (count, one, many = `${one}s`) => `${formatNumber(count)} ${count === 1 ? one : many}`;

/** @param {string} text */
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} [text] */
const quoted = (text) => text && `“${text}”`;

/** @param {string} query */
const wordsOf = (query) => query.toLowerCase().split(/\s+/).filter(Boolean);

/** @param {Evidence} evidence */
const driftText = ({ drift }) => drift && `drift: ${drift}`;

/** @param {Evidence} evidence */
const detailText = ({ detail, drift_url }) => (drift_url ? detail?.replaceAll(drift_url, "the new address below") : detail);

/**
 * The lesser facts about a link.
 * @param {Evidence} evidence
 */
const factTexts = ({ title, state, resolved_url, pushed_at, uncompared }) => [
  [quoted(title), state].filter(Boolean).join(" · "),
  resolved_url && `Resolves to ${resolved_url}`,
  pushed_at && `The repository's last push was on ${pushed_at}`,
  uncompared && `The cited lines were not compared, since ${uncompared}`,
];

/** @param {Target} target */
const adviceText = (target) => target.advice && `What to do: ${target.advice}.`;

/** @type {Record<string, string>} */
const driftCaptions = { shifted: "New address of the cited lines", changed: "The lines as they are today", removed: "The file as it is today" };

/** @param {Place} place */
const writtenText = (place) => place.written && `written as ${place.written}`;

/** @param {Place} place */
const lineAndColumn = (place) => `:${place.line}:${place.column}`;

/** @param {Place} place */
function recordText({ record, record_repo, field }) {
  return [record && `record ${record}${record_repo ? ` (${record_repo})` : ""}`, field && `field ${field}`].filter(Boolean).join(", ");
}

/** @param {Place} place */
function keptText(place) {
  return keptFields.filter((field) => keptValue(place, field)).map((field) => `${field}: ${keptValue(place, field)}`).join(" · ");
}

/** @param {Target} target */
function targetSearchText(target) {
  target.searchText ??= [target.tile, target.status, target.reason, target.address, adviceText(target)].join("\n").toLowerCase();
  return target.searchText;
}

/** @param {Place} place */
function placeSearchText(place) {
  if (place.searchText) return place.searchText;
  const { evidence } = place;
  place.searchText = [
    place.file + lineAndColumn(place), place.baseline, writtenText(place), recordText(place), keptText(place), quoted(place.label), place.context,
    driftText(evidence), detailText(evidence), ...factTexts(evidence),
    evidence.suggestion, evidence.drift_url, evidence.excerpt?.then.text, evidence.excerpt?.now?.text,
  ].join("\n").toLowerCase();
  return place.searchText;
}
