// The tick boxes that pick a download's sections.

import { fill, make, part } from "../dom.js";

const APPENDIX = "appendix";
/** The topics whose boxes are clear. They stay so from one report to the next. */
const cleared = new Set([APPENDIX]);

/** The headings of the report on the page, by topic. */
function headings() {
  /** @type {Map<string, string[]>} */
  const found = new Map();
  for (const heading of part("report").querySelectorAll("h2")) {
    const { topic } = heading.dataset;
    if (topic) found.set(topic, [...(found.get(topic) ?? []), heading.textContent ?? ""]);
  }
  return found;
}

/** @param {HTMLElement} holder */
export function showSections(holder) {
  const boxes = [...headings()].map(([topic, [first, ...others]]) => {
    const box = make("input", { type: "checkbox", checked: !cleared.has(topic) });
    box.onchange = () => void (box.checked ? cleared.delete(topic) : cleared.add(topic));
    const label = others.length ? `${first}, and ${others.length} more` : first;
    return make("label", {}, box, topic === APPENDIX ? "Appendix" : label);
  });
  fill(holder, make("legend", {}, "Sections"), ...boxes).hidden = !boxes.length;
}

/** What the boxes ask for. With only the appendix clear, that is the usual report. */
export function contents() {
  const topics = [...headings().keys()];
  const isPicked = topics.some((topic) => topic !== APPENDIX && cleared.has(topic));
  const sections = isPicked ? ["answer", ...topics.filter((topic) => !cleared.has(topic))] : [];
  return { sections, appendix: !cleared.has(APPENDIX) };
}
