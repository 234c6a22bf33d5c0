"use strict";

// Text from the report reaches the page only as text nodes, never as markup.

const PAGE_SIZE = 100;
const PLACES_SHOWN = 3;
const MOST_PLACES = 500;

const byId = (id) => document.getElementById(id);
const targets = JSON.parse(byId("data").textContent);
const statusButtons = [...document.querySelectorAll("[data-status]")];
const statuses = statusButtons.map((button) => button.dataset.status);
const needsAttention = (t) => !["ok", "skipped"].includes(t.status) || (t.drift && t.drift !== "current");

// An empty set of statuses means whatever needs attention.
const view = { statuses: new Set(), facet: null, sort: "status", descending: false };
let matches = [];

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

function addressOf(target) {
  if (!/^https?:\/\//i.test(target.address)) return element("p", "address", target.address);
  const link = element("a", "", target.address);
  Object.assign(link, { href: target.address, target: "_blank", rel: "noopener noreferrer" });
  return element("p", "address", link);
}

function suggestionOf(address) {
  const text = element("code", "", address);
  const copy = element("button", "copy", "Copy");
  copy.type = "button";
  copy.setAttribute("aria-label", `Copy ${address}`);
  copy.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(address);
      copy.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(text);
      copy.textContent = "Selected";
    }
    setTimeout(() => (copy.textContent = "Copy"), 1500);
  });
  return element("p", "suggestion", text, copy);
}

function placesOf({ places }) {
  const item = (p) => element("li", "", p.file, element("span", "position", `:${p.line}:${p.column}${p.known ? " (known)" : ""}`));
  const list = (some) => element("ul", "", ...some.map(item));
  if (places.length <= PLACES_SHOWN + 1) return [list(places)];
  const rest = element("details", "", element("summary", "", `${(places.length - PLACES_SHOWN).toLocaleString("en")} more`));
  rest.addEventListener("toggle", () => {
    rest.append(list(places.slice(PLACES_SHOWN, MOST_PLACES)));
    if (places.length > MOST_PLACES) rest.append(element("small", "", "The CSV report lists the rest."));
  }, { once: true });
  return [list(places.slice(0, PLACES_SHOWN)), rest];
}

function rowOf(t) {
  const about = [t.title && `“${t.title}”`, t.state].filter(Boolean).join(" · ");
  return element("tr", "",
    element("td", "", element("span", `badge ${t.status}`, t.status), t.reason && element("small", "", t.reason),
      t.drift && element("p", "", element("span", `badge ${t.drift}`, `drift: ${t.drift}`))),
    element("td", "", addressOf(t), t.detail && element("p", "", t.detail), t.suggestion && suggestionOf(t.suggestion), about && element("small", "", about)),
    element("td", "", ...placesOf(t)));
}

function haystack(t) {
  t.haystack ??= [t.address, t.status, t.reason, t.detail, t.title, t.suggestion, t.resolved_url, ...new Set(t.places.map((p) => p.file))].join("\n").toLowerCase();
  return t.haystack;
}

const orders = {
  status: (a, b) => statuses.indexOf(a.status) - statuses.indexOf(b.status),
  address: (a, b) => (a.address < b.address ? -1 : +(a.address > b.address)),
  places: (a, b) => a.places.length - b.places.length,
};

function matching() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const [kind, drift] = [byId("kind").value, byId("drift").value];
  // Someone who searches wants the link whatever became of it.
  const searching = words.length || kind || drift;
  const { facet } = view;
  return targets.filter((t) =>
    (view.statuses.size ? view.statuses.has(t.status) : searching || needsAttention(t)) &&
    (!kind || t.kind === kind) && (!drift || t.drift === drift) &&
    (!facet || (facet.name === "host" ? t.host === facet.value : t.places.some((p) => p.file === facet.value))) &&
    words.every((word) => haystack(t).includes(word)));
}

function showMore() {
  const rows = byId("rows");
  rows.append(...matches.slice(rows.childElementCount, rows.childElementCount + PAGE_SIZE).map(rowOf));
  const count = (n) => n.toLocaleString("en");
  byId("more").hidden = rows.childElementCount === matches.length;
  byId("count").textContent = !matches.length ? "No link matches." :
    `${count(matches.length)} of ${count(targets.length)} targets` + (byId("more").hidden ? "" : `, the first ${count(rows.childElementCount)} shown`);
}

function update() {
  matches = matching().sort((a, b) => (view.descending ? -1 : 1) * orders[view.sort](a, b));
  for (const button of statusButtons) button.setAttribute("aria-pressed", view.statuses.has(button.dataset.status));
  for (const header of document.querySelectorAll("[data-sort]")) {
    header.setAttribute("aria-sort", header.dataset.sort !== view.sort ? "none" : view.descending ? "descending" : "ascending");
  }
  byId("facet").hidden = !view.facet;
  byId("facet").textContent = view.facet ? `${view.facet.name}: ${view.facet.value} ✕` : "";
  byId("all").textContent = showsEverything() ? "Show what needs attention" : "Show everything";
  byId("rows").replaceChildren();
  showMore();
}

const presentStatuses = () => statusButtons.filter((button) => !button.disabled).map((button) => button.dataset.status);
const showsEverything = () => presentStatuses().every((status) => view.statuses.has(status));

function on(node, event, change) {
  node.addEventListener(event, () => {
    change?.();
    update();
  });
}

for (const field of ["kind", "drift"]) {
  const values = [...new Set(targets.map((t) => t[field]).filter(Boolean))].sort();
  byId(field).append(...values.map((value) => new Option(value)));
  byId(field).hidden = !values.length;
  on(byId(field), "change");
}
for (const button of statusButtons) {
  on(button, "click", () => view.statuses.delete(button.dataset.status) || view.statuses.add(button.dataset.status));
}
for (const button of document.querySelectorAll("[data-facet] button")) {
  on(button, "click", () => (view.facet = { name: button.closest("[data-facet]").dataset.facet, value: button.value }));
}
for (const header of document.querySelectorAll("[data-sort]")) {
  on(header.firstElementChild, "click", () => {
    view.descending = view.sort === header.dataset.sort ? !view.descending : header.dataset.sort === "places";
    view.sort = header.dataset.sort;
  });
}
on(byId("search"), "input");
on(byId("facet"), "click", () => (view.facet = null));
on(byId("all"), "click", () => {
  view.statuses = new Set(showsEverything() ? [] : presentStatuses());
  view.facet = null;
  for (const field of ["search", "kind", "drift"]) byId(field).value = "";
});
byId("more").addEventListener("click", showMore);
addEventListener("keydown", (event) => {
  if (event.key === "/" && document.activeElement !== byId("search")) {
    event.preventDefault();
    byId("search").focus();
  }
});

if (!targets.some(needsAttention)) view.statuses = new Set(presentStatuses());
update();
