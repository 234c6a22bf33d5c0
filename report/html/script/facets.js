// Choosing a file, a host or a repository: from the worst few, or from a dialog that has them all.

const WORST_SHOWN = 5;
const CHOICES_SHOWN = 200;

/** @typedef {{name: string, links: number, attention: number}} Tally */

const chooser = /** @type {HTMLDialogElement} */ (byId("chooser"));

function setUpFacets() {
  for (const facet of allFacets) {
    const tallies = talliesOf(facet);
    if (tallies.length === 0) continue;
    const { one, many } = facets[facet];
    selectNamed("group").add(new Option(`Group by ${one}`, facet));
    const open = button("", () => openChooser(facet, tallies), `${capitalised(one)}…`);
    byId("facet-buttons").append(Object.assign(open, { ariaHasPopup: "dialog", value: facet }));

    const worst = tallies.slice(0, WORST_SHOWN).filter((tally) => tally.attention > 0);
    if (worst.length === 0) continue;
    byId("rankings").append(element("section", "",
      element("h2", "", `${capitalised(many)} that need most attention`),
      talliesElement(facet, worst, worst[0].attention),
      tallies.length > worst.length && button("inline", () => openChooser(facet, tallies), `All ${plural(tallies.length, one, many)}…`)));
  }
  byId("chooser-close").addEventListener("click", () => chooser.close());
  onEnter(inputById("chooser-search"), () => byId("chooser-list").querySelector("button")?.click());
}

/**
 * Counts the whole report's links under each name, the worst first.
 * @param {Facet} facet
 */
function talliesOf(facet) {
  /** @type {Map<string, Tally>} */
  const tallies = new Map();
  for (const target of targets) {
    for (const place of target.places) {
      const name = facets[facet].nameOf(target, place);
      const tally = tallies.get(name) ?? { name, links: 0, attention: 0 };
      tallies.set(name, tally);
      tally.links++;
      if (needsAttention(target)) tally.attention++;
    }
  }
  tallies.delete("");
  return [...tallies.values()].sort((a, b) => b.attention - a.attention || compareText(a.name, b.name));
}

/**
 * @param {Facet} facet
 * @param {Tally[]} tallies
 * @param {number} highest The count that fills a bar.
 */
function talliesElement(facet, tallies, highest) {
  return element("ol", "tallies", ...tallies.map(({ name, links, attention }) => {
    const count = element("span", "quiet", element("strong", "", formatNumber(attention)), ` of ${formatNumber(links)}`);
    const choose = button("", () => narrowTo(facet, name), pathElement(name), " ", count);
    choose.value = name;
    choose.style.setProperty("--share", `${(100 * attention) / (highest || 1)}%`);
    return element("li", "", choose);
  }));
}

/**
 * @param {Facet} facet
 * @param {Tally[]} tallies
 */
function openChooser(facet, tallies) {
  const { one, many } = facets[facet];
  const search = inputById("chooser-search");
  function drawChoices() {
    const found = talliesMatching(tallies, search.value);
    const cut = found.length > CHOICES_SHOWN ? `; the first ${CHOICES_SHOWN} are listed` : "";
    byId("chooser-count").textContent = `${plural(found.length, one, many)}${cut}. The count is of links that need attention.`;
    byId("chooser-list").replaceChildren(talliesElement(facet, found.slice(0, CHOICES_SHOWN), tallies[0].attention));
  }
  byId("chooser-title").textContent = `Choose a ${one}`;
  search.value = "";
  search.oninput = drawChoices;
  drawChoices();
  chooser.showModal();
  search.focus();
}

/**
 * An exact name is first, or "README.md" could be lost among every folder's README.md.
 * @param {Tally[]} tallies
 * @param {string} query
 */
function talliesMatching(tallies, query) {
  const words = wordsOf(query);
  const exact = query.trim();
  const found = tallies.filter(({ name }) => words.every((word) => name.toLowerCase().includes(word)));
  return found.sort((a, b) => Number(b.name === exact) - Number(a.name === exact));
}

/**
 * @param {Facet} facet
 * @param {string} name
 */
function narrowTo(facet, name) {
  chooser.close();
  changeView({ [facet]: name });
  revealOutcome();
}
