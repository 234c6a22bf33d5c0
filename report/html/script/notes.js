// The notes under the tiles, which tell of drift that no tile shows. They count only the links that are chosen.

/** Those of the whole report, which also count the links that the page does not list. */
const wholeNotes = [...byId("notes").children];

function drawNotes() {
  // With these choices, the links in every tile bear on what is listed.
  const isBroad = ["all", "attention", "drifted"].includes(view.show);
  const { tiles } = scopeOf(isBroad ? "all" : view.show);
  let driftedElsewhere = 0;
  /** @type {Map<string, number>} */
  const uncompared = new Map();
  for (const { target, places } of listing.matches.filter(({ target }) => tiles.has(target.tile))) {
    for (const { evidence } of places) {
      if (hasDrifted(evidence) && target.tile !== "drifted") driftedElsewhere++;
      if (evidence.uncompared) uncompared.set(evidence.uncompared, (uncompared.get(evidence.uncompared) ?? 0) + 1);
    }
  }

  const isWhole = isBroad && filtersInUse().length === 0;
  const notes = isWhole ? [...wholeNotes] : [...uncompared].map(([cause, count]) =>
    element("p", "", `${plural(count, "citation")} among these links could not be compared, since ${cause}.`));
  if (driftedElsewhere > 0) {
    const listAll = button("inline", () => {
      changeView({ show: "attention", drift: ANY_DRIFT });
      revealOutcome();
    }, "List all drifted links");
    listAll.id = "all-drift";
    notes.push(element("p", "", `Drift also affects ${plural(driftedElsewhere, "link")} outside the drifted tile. `, listAll));
  }
  byId("notes").replaceChildren(...notes);
}
