// The tiles and filters, and the sentence that says what they select.

const ROOM_FOR_A_ROW_PX = 120;

const radios = /** @type {HTMLInputElement[]} */ ([...document.getElementsByName("show")]);
const selects = [...document.querySelectorAll("select")];
const searchBox = /** @type {HTMLInputElement} */ (document.getElementsByName("search")[0]);

/** @param {string} name */
const selectNamed = (name) => /** @type {HTMLSelectElement} */ (document.getElementsByName(name)[0]);

function setUpControls() {
  for (const name of /** @type {const} */ (["kind", "drift"])) {
    const values = [...new Set(allPlaces.map(({ evidence }) => evidence[name]))].filter(Boolean).sort();
    if (name === "drift" && allPlaces.some(({ evidence }) => evidence.uncompared)) values.push(NOT_COMPARED);
    selectNamed(name).append(...values.map((value) => new Option(value, value)));
    selectNamed(name).hidden = values.length === 0;
  }
  selectNamed("baseline").hidden = !hasBaseline;

  for (const control of [...radios, ...selects]) {
    control.addEventListener("change", () => changeView({ [control.name]: control.value }));
  }
  // Arrow keys click a radio button too, but should leave it in sight.
  for (const radio of radios) radio.addEventListener("click", (event) => event.detail > 0 && requestAnimationFrame(scrollToOutcome));
  // A search is one step for Back, however many keys it takes.
  searchBox.addEventListener("input", () => changeView({ search: searchBox.value }, view.search && searchBox.value ? "replaceState" : "pushState"));
  byId("widen").addEventListener("click", () => {
    changeView({ show: "all" });
    revealOutcome();
  });
  addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof HTMLInputElement && event.target.type !== "radio";
    if (event.key !== "/" || isTyping || event.ctrlKey || event.metaKey || chooser.open) return;
    event.preventDefault();
    searchBox.focus();
  });
}

/**
 * Whether the page's controls can give a part of the view this value.
 * @param {string} key
 * @param {string} value
 */
function isOffered(key, value) {
  if (key === "show") return radios.some((radio) => radio.value === value && !radio.disabled);
  if (key === "sort") return orders.has(parseSort(value).column);
  const select = selects.find(({ name }) => name === key);
  return !select || (!select.hidden && [...select.options].some((option) => option.value === value));
}

function drawControls() {
  for (const radio of radios) radio.checked = radio.value === view.show;
  for (const select of selects) select.value = String(view[select.name]);
  if (searchBox.value !== view.search) searchBox.value = view.search;

  const inUse = filtersInUse();
  byId("chips").replaceChildren(...inUse.map(chipElement));
  if (inUse.length > 0) {
    byId("chips").append(button("inline", () => removeFilters({ ...noFilters, show: openingView.show }), "Remove all filters"));
  }
  drawCounts();

  byId("count").textContent = countText();
  byId("export").hidden = listing.links === 0;
  byId("widen").hidden = inUse.length === 0 || listing.elsewhere === 0;
  byId("widen").textContent = `Show ${plural(listing.elsewhere, "more match", "more matches")} with another status`;
}

// Each tile counts the links in it that pass the filters. Of those that the page does not list, only the total is known.
function drawCounts() {
  const isFiltered = filtersInUse().length > 0;
  for (const radio of radios) {
    const { tiles } = scopeOf(radio.value);
    const covered = radios.filter(({ value }) => tiles.has(value));
    const listed = covered.reduce((sum, { value }) => sum + (listing.byTile.get(value) ?? 0), 0);
    const unlisted = covered.reduce((sum, { dataset }) => sum + Number(dataset.unlisted), 0);
    const count = isFiltered ? listed : listed + unlisted;
    const isUnknown = isFiltered && radio.disabled && unlisted > 0;
    radio.parentElement?.querySelector("strong")?.replaceChildren(isUnknown ? "–" : formatNumber(count));
    const bar = document.querySelector(`.chart .${radio.value}`);
    if (!(bar instanceof HTMLElement)) continue;
    bar.hidden = count === 0;
    bar.style.flexGrow = String(count);
    bar.title = `${formatNumber(count)} ${radio.value}`;
  }
}

/** @param {string} name */
function chipElement(name) {
  const text = `${facets[name]?.one ?? name}: ${view[name]}`;
  const chip = button("chip", () => removeFilters({ [name]: "" }), text);
  chip.ariaLabel = `Remove the filter ${text}`;
  return chip;
}

/** @param {Partial<View>} change */
function removeFilters(change) {
  changeView(change);
  byId("outcome").focus(); // The button that had the focus is gone.
}

function countText() {
  const { rows, links } = listing;
  const { one, many } = scopeOf(view.show);
  if (links === 0) return `No ${one} matches.`;
  const listed = plural(links, one, many);
  return rows.length === links ? `${listed}.` : `${listed}, in ${plural(rows.length, "row")}. Links to the same target share a row.`;
}

function revealOutcome() {
  byId("outcome").focus({ preventScroll: true });
  scrollToOutcome();
}

// On a small screen, what a control changed is often out of sight.
function scrollToOutcome() {
  const { top } = byId("outcome").getBoundingClientRect();
  if (top < 0 || top > innerHeight - ROOM_FOR_A_ROW_PX) byId("links").scrollIntoView();
}
