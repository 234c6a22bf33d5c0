// Choosing a file, a host, a repository or a record: from a ranking of the worst few, or from a dialog that has them all.

const WORST_SHOWN = 5;
const CHOICES_SHOWN = 200;

/**
 * @typedef {object} Tally
 * @property {string} name
 * @property {Set<string>} aliases
 * @property {number} links How many under this name pass the filters.
 * @property {number} counted How many of those are in the tiles that are ranked.
 */

const chooser = /** @type {HTMLDialogElement} */ (byId("chooser"));
const compareNames = new Intl.Collator("en", { numeric: true }).compare;

/**
 * Those under which the report has more than one name.
 * @type {string[]}
 */
const rankedFacets = [];

// Ranking everything would only show which is largest.
const rankedScope = () => scopeOf(view.show === "all" ? "attention" : view.show);

function setUpFacets() {
  const everyLink = matchesOf(openingView);
  for (const facet of allFacets) {
    const names = talliesOf(facet, everyLink).length;
    if (names === 0) continue;
    if (names > 1) rankedFacets.push(facet);
    const { one } = facets[facet];
    selectNamed("group").add(new Option(`Group by ${one}`, facet));
    const open = button("", () => openChooser(facet), `${capitalised(one)}…`);
    byId("facet-buttons").append(Object.assign(open, { ariaHasPopup: "dialog", value: facet }));
  }
  byId("chooser-close").addEventListener("click", () => chooser.close());
  onEnter(inputById("chooser-search"), () => byId("chooser-list").querySelector("button")?.click());
}

function drawRankings() {
  const rankings = byId("rankings");
  // The search box is below, and should not jump while the reader types.
  rankings.style.minHeight = document.activeElement === searchBox ? `${rankings.offsetHeight}px` : "";
  rankings.replaceChildren();
  const ranking = rankedScope() === scopeOf("attention") ? "that need most attention" : `with the most ${rankedScope().many}`;
  for (const facet of rankedFacets) {
    const tallies = talliesOf(facet, listing.matches);
    const worst = tallies.slice(0, WORST_SHOWN).filter((tally) => tally.counted > 0);
    if (worst.length === 0) continue;
    const { one, many } = facets[facet];
    rankings.append(element("section", "",
      element("h2", "", `${capitalised(many)} ${ranking}`),
      talliesElement(facet, worst, worst[0].counted),
      tallies.length > worst.length && button("inline", () => openChooser(facet), `All ${plural(tallies.length, one, many)}…`)));
  }
}

/**
 * Counts the links under each name, the worst first.
 * @param {string} facet
 * @param {Match[]} matches
 */
function talliesOf(facet, matches) {
  const { nameOf, aliasOf } = facets[facet];
  const { tiles } = rankedScope();
  /** @type {Map<string, Tally>} */
  const tallies = new Map();
  for (const { target, places } of matches) {
    const alias = aliasOf?.(target);
    for (const place of places) {
      const name = nameOf(target, place);
      const tally = tallies.get(name) ?? { name, aliases: new Set(), links: 0, counted: 0 };
      tallies.set(name, tally);
      if (alias) tally.aliases.add(alias);
      tally.links++;
      if (tiles.has(target.tile)) tally.counted++;
    }
  }
  tallies.delete("");
  return [...tallies.values()].sort((a, b) => b.counted - a.counted || compareNames(a.name, b.name));
}

/**
 * @param {string} facet
 * @param {Tally[]} tallies
 * @param {number} highest The count that fills a bar.
 */
function talliesElement(facet, tallies, highest) {
  return element("ol", "tallies", ...tallies.map(({ name, aliases, links, counted }) => {
    const label = pathElement(aliases.size > 0 ? `${name} (was ${[...aliases].join(", ")})` : name);
    const count = element("span", "quiet", element("strong", "", formatNumber(counted)), !isPartial && ` of ${formatNumber(links)}`);
    const choose = button("", () => narrowTo(facet, name), label, " ", count);
    choose.value = name;
    choose.style.setProperty("--share", `${(100 * counted) / (highest || 1)}%`);
    return element("li", "", choose);
  }));
}

/**
 * The dialog heeds every filter but its own, so that it can change the choice.
 * @param {string} facet
 */
function openChooser(facet) {
  const { one, many } = facets[facet];
  const tallies = talliesOf(facet, matchesOf({ ...view, [facet]: "" }));
  const search = inputById("chooser-search");
  function drawChoices() {
    const found = talliesMatching(tallies, search.value);
    const cut = found.length > CHOICES_SHOWN ? `; the first ${CHOICES_SHOWN} are listed` : "";
    byId("chooser-count").textContent = `${plural(found.length, one, many)}${cut}. The count is of ${rankedScope().many}.`;
    byId("chooser-list").replaceChildren(talliesElement(facet, found.slice(0, CHOICES_SHOWN), tallies[0]?.counted));
  }
  byId("chooser-title").textContent = `Filter by ${one}`;
  search.value = "";
  search.oninput = drawChoices;
  drawChoices();
  chooser.showModal();
  search.focus();
}

/**
 * An exact name is first, or "README.md" could be lost among every folder's README.md, and record 20 among 120 and 200.
 * @param {Tally[]} tallies
 * @param {string} query
 */
function talliesMatching(tallies, query) {
  const words = wordsOf(query);
  /** @param {Tally} tally */
  const isExact = ({ name, aliases }) => `${name} `.startsWith(`${query.trim()} `) || aliases.has(query.trim());
  const found = tallies.filter(({ name, aliases }) => {
    const text = [name, ...aliases].join("\n").toLowerCase();
    return words.every((word) => text.includes(word));
  });
  return found.sort((a, b) => Number(isExact(b)) - Number(isExact(a)));
}

/**
 * @param {string} facet
 * @param {string} name
 */
function narrowTo(facet, name) {
  chooser.close();
  changeView({ [facet]: name });
  revealOutcome();
}
