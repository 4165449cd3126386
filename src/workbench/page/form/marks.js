// Shows each problem at the control whose value caused it.

import { make } from "../dom.js";
import { on } from "../events.js";
import { isRulebook } from "../names.js";
import { sentence } from "../problems.js";

/** @import { Path, Place, Problem } from "../types.js" */

/** @type {WeakMap<Element, (place: Place) => unknown>} */
const owners = new WeakMap();
/** The key whose change has not yet been followed by an answer. @type {Path | null} */
let suspected = null;
let hasErrors = false;

/**
 * A value can be fine in itself and yet break a rule that reads it, as 150% does as a chance. The error is then at the
 * rule's line, and is shown at the control whose change brought it on as well.
 * @param {Path} path
 */
export function suspect(path) {
  if (!hasErrors) suspected = path;
}

export const acquit = () => void (suspected = null);

on("undone", acquit);
on("edited", (path) => isRulebook(path) && acquit());

/** @param {Place} place */
const blamed = (place) => (isRulebook(place.file) ? { ...place, path: suspected } : place);

/**
 * @param {HTMLElement} row A control with its label.
 * @param {(place: Place) => unknown} owns Whether a problem at that place is with its value.
 */
export function markable(row, owns) {
  owners.set(row, owns);
  return row;
}

/** @param {Problem[]} problems */
export function markControls(problems) {
  hasErrors = problems.some(({ warning }) => !warning);
  for (const row of document.querySelectorAll(".field")) {
    const [owns, input] = [owners.get(row), row.querySelector("input[type=text], input:not([type]), select")];
    if (!owns || !input) continue;
    const problem = problems.find(({ warning, place }) => !warning && place && owns(blamed(place)));
    row.querySelector(".wrong")?.remove();
    input.ariaInvalid = problem ? "true" : null;
    if (!problem) continue;
    const words = [...sentence(problem.message), ". ", ...sentence(problem.help ?? "")];
    row.append(make("p", { className: "hint wrong", id: `${encodeURI(input.id)}:problem` }, ...words));
    input.setAttribute("aria-errormessage", `${encodeURI(input.id)}:problem`);
  }
}
