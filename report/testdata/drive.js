// What the browser test adds to a report, to read it as a person would: only what is visible counts.

const visible = (selector) => [...document.querySelectorAll(selector)].filter((node) => node.checkVisibility());
const texts = (selector) => visible(selector).map((node) => node.innerText.replace(/\s+/g, " ").trim());
const addresses = () => texts(".address");
const positions = () => texts(".position");
const focusedRow = () => document.activeElement.querySelector(".address")?.innerText;

function inSight(node) {
  const { top, bottom } = node.getBoundingClientRect();
  return top >= 0 && bottom <= innerHeight + 1;
}

// Waits for a frame, as the browser aims a click by what it last drew.
async function centreOf(selector) {
  const [node] = visible(selector);
  if (!node) throw new Error(`nothing visible matches ${selector}`);
  const drawn = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  await drawn();
  if (!inSight(node)) {
    node.scrollIntoView({ block: "center" });
    await drawn();
  }
  const { left, top, width, height } = node.getBoundingClientRect();
  return [left + width / 2, top + height / 2];
}

// A select's menu is not a part of the page, so it cannot be clicked.
function choose(name, value) {
  const [select] = visible(`select[name=${name}]`);
  select.value = value;
  if (select.value !== value) throw new Error(`${name} does not offer ${value}`);
  select.dispatchEvent(new Event("change"));
}

function controls() {
  const set = visible("[name]").filter((control) => (control.type === "radio" ? control.checked : control.value));
  return set.map((control) => `${control.name}=${control.value}`);
}

function watchPrinting() {
  matchMedia("print").addEventListener("change", ({ matches }) => {
    if (!matches) return;
    window.printed = {
      rows: visible(".row").length,
      occurrences: visible(".position").length,
      controls: visible("input:not([type=radio]), select, .more, .copy, #pager").length,
      chart: visible(".chart span").map((bar) => getComputedStyle(bar).printColorAdjust),
      filters: texts(".chip"),
    };
  });
}

async function edgesOf(selector) {
  const [, middle] = await centreOf(selector);
  const { left, right } = visible(selector)[0].getBoundingClientRect();
  return [left + 1, right - 1, middle];
}

// Reads a column of the CSV on the clipboard, whose cells must hold no comma.
async function copiedColumn(name) {
  const [header, ...rows] = (await navigator.clipboard.readText()).trim().split("\n").map((row) => row.split(","));
  return rows.map((row) => row[header.indexOf(name)]);
}
