// Shows each problem at the control whose value caused it.

import { make } from "../dom.js";
import { sentence } from "../problems.js";

/** @import { Place, Problem } from "../types.js" */

/** @type {WeakMap<Element, (place: Place) => unknown>} */
const owners = new WeakMap();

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
  for (const row of document.querySelectorAll(".field")) {
    const [owns, input] = [owners.get(row), row.querySelector("input[type=text], input:not([type]), select")];
    if (!owns || !input) continue;
    const problem = problems.find(({ warning, place }) => !warning && place && owns(place));
    row.querySelector(".wrong")?.remove();
    input.ariaInvalid = problem ? "true" : null;
    if (!problem) continue;
    const words = [...sentence(problem.message), ". ", ...sentence(problem.help ?? "")];
    row.append(make("p", { className: "hint wrong", id: `${encodeURI(input.id)}:problem` }, ...words));
    input.setAttribute("aria-errormessage", `${encodeURI(input.id)}:problem`);
  }
}
