// The cited lines, as their author saw them and as they are today.

// A long passage ends with this line, which is not the file's.
const CUT_SHORT = "…";

/** @param {Passage} passage */
const linesOf = (passage) => passage.text.replace(/\r?\n$/, "").split(/\r?\n/);

/** @param {Excerpt} excerpt */
function excerptElement({ then, now }) {
  if (!now) return element("div", "excerpt", passageElement("Then (gone now)", then, "del", []));
  if (now.text === then.text) {
    return element("div", "excerpt", passageElement(`Then at line ${then.first_line}, now at line ${now.first_line}`, now, "ins", linesOf(then)));
  }
  return element("div", "excerpt", passageElement("Then", then, "del", linesOf(now)), passageElement("Now", now, "ins", linesOf(then)));
}

/**
 * @param {string} caption
 * @param {Passage} passage
 * @param {"del" | "ins"} mark For the lines that the other version lacks.
 * @param {string[]} otherLines
 */
function passageElement(caption, passage, mark, otherLines) {
  const shared = new Set(otherLines.map((line) => line.trimEnd()));
  const lines = linesOf(passage).map((text, i, all) => {
    if (text === CUT_SHORT && i === all.length - 1) return element("span", "line", element("span", "", text));
    const line = element(shared.has(text.trimEnd()) ? "span" : mark, "line", element("span", "", text));
    line.dataset.number = String(passage.first_line + i);
    return line;
  });
  return element("figure", "", element("figcaption", "", caption), element("pre", "code", ...lines));
}
