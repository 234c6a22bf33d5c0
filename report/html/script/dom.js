// Building elements. Text from the report reaches the page only as text nodes, never as markup.

/** @typedef {Node | string | false | undefined} Child An empty child is left out. */

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id */
const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...Child} children
 */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  for (const child of children) if (child) node.append(child);
  return node;
}

/**
 * @param {string} className
 * @param {() => void} action
 * @param {...Child} children
 */
function button(className, action, ...children) {
  const node = element("button", className, ...children);
  node.type = "button";
  node.addEventListener("click", action);
  return node;
}

/**
 * Does a form's job, since the sandbox in which a CI service shows a report may forbid forms.
 * @param {HTMLInputElement} input
 * @param {() => void} action
 */
function onEnter(input, action) {
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    action();
  });
}

/**
 * Makes a link of an http(s) address, and plain text of any other.
 * @param {string} address
 */
function addressElement(address) {
  // A control of writing direction could make one address read as another.
  const text = address.replace(/\p{Bidi_Control}/gu, encodeURIComponent);
  if (!/^https?:\/\//i.test(address)) return element("span", "code", text);
  return Object.assign(element("a", "code", text), { href: address, target: "_blank", rel: "noopener noreferrer" });
}

/**
 * Lets a long path wrap at its slashes.
 * @param {string} path
 */
const pathElement = (path) => element("bdi", "", ...path.split(/(?<=\/)/).flatMap((part) => [part, element("wbr", "")]));

/**
 * A page that is served over plain http has no clipboard.
 * @param {string} text
 */
async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

const FLASH_MS = 2000;

/**
 * Has a button say for a moment what it has done.
 * @param {HTMLElement} node
 * @param {string} outcome
 * @param {string} label
 */
function flash(node, outcome, label) {
  node.textContent = outcome;
  setTimeout(() => (node.textContent = label), FLASH_MS);
}
