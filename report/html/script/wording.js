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

/** @param {Target} target */
const driftText = (target) => target.drift && `drift: ${target.drift}`;

/** @param {Target} target */
const titleText = (target) => [quoted(target.title), target.state].filter(Boolean).join(" · ");

/** @param {Target} target */
const resolvedText = (target) => target.resolved_url && `Resolves to ${target.resolved_url}`;

/** @param {Target} target */
const adviceText = (target) => target.advice && `What to do: ${target.advice}.`;

/** @type {Record<string, string>} */
const driftCaptions = { shifted: "New address of the cited lines", changed: "The lines as they are today", removed: "The file as it is today" };

/** @param {Place} place */
const writtenText = (place) => place.written && `written as ${place.written}`;

/** @param {Place} place */
const lineAndColumn = (place) => `:${place.line}:${place.column}`;

/** @param {Place} place */
const recordText = (place) => [place.record && `record ${place.record}`, place.field && `field ${place.field}`].filter(Boolean).join(", ");

/** @param {Target} target */
function targetSearchText(target) {
  target.searchText ??= [
    target.tile, target.status, target.reason, driftText(target), target.address, target.detail, adviceText(target), titleText(target), resolvedText(target),
    target.suggestion, target.drift_url, target.excerpt?.then.text, target.excerpt?.now?.text,
  ].join("\n").toLowerCase();
  return target.searchText;
}

/**
 * @param {Target} target
 * @param {Place} place
 */
function placeSearchText(target, place) {
  place.searchText ??= [
    place.file + lineAndColumn(place), baselineState(target, place), writtenText(place), recordText(place), quoted(place.label), place.context,
  ].join("\n").toLowerCase();
  return place.searchText;
}
