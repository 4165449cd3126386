// What a sweep or a search can vary: the form's own controls, under the names that a request's `vary` takes.

import { project } from "../project.js";

/** @import { Control } from "../types.js" */
/** @import { Values } from "./questions.js" */

const CELL = "a_table's_cell";

/** @returns {(Control & { book?: string })[]} */
export function parameters() {
  const { rulings = {}, strategies = [], characters = [] } = project.form ?? {};
  const options = strategies.flatMap(({ steps }) => steps).flatMap((step) => step.options);
  const others = [...options, ...(characters[0]?.numbers ?? [])];
  const ruled = Object.entries(rulings).flatMap(([book, controls]) => controls.map((each) => ({ ...each, book })));
  const isShared = (/** @type {string} */ name) =>
    [...ruled, ...others].filter((each) => each.name === name).length > 1;
  const all = [
    ...ruled.map((each) => (isShared(each.name) ? { ...each, name: `${each.book}.${each.name}` } : each)),
    ...others,
  ];
  const distinct = all.filter((each, place) => all.findIndex(({ name }) => name === each.name) === place);
  return [...distinct.filter((each) => each.stops?.length), ...distinct.filter((each) => each.choices?.length)];
}

/**
 * The inputs that choose one thing to vary, and its values.
 * @param {[thing: string, cell: string, values: string]} names
 * @param {Values} chosen
 * @param {{ optional?: boolean, blank?: string }} [how] With `blank`, the values are left to the analysis.
 * @returns {Control[]}
 */
export function parameterInputs([thing, cell, values], chosen, { optional = false, blank } = {}) {
  const all = parameters();
  const choices = [...(optional ? [""] : []), ...all.map(({ name }) => name), CELL];
  const name = choices.find((choice) => choice === chosen[thing]) ?? choices[0] ?? "";
  const { stops = [], choices: listed = [] } = all.find((parameter) => parameter.name === name) ?? {};
  const usual = stops.length > 0 ? `${stops[0]} to ${stops.at(-1)}` : listed.join(", ");
  return [
    { name: thing, choices, value: name, blank: "Nothing else", resets: [cell, values] },
    ...(name === CELL ? [{ name: cell, field: "vary", value: "", blank: "table[row].column" }] : []),
    ...(name
      ? [{ name: values, field: "vary", value: blank ? "" : usual, blank: blank ?? "1 to 20, or 1, 2, 5" }]
      : []),
  ];
}

/**
 * The value of `vary` that those inputs make, if they make one yet.
 * @param {[thing: string, cell: string, values: string]} names
 * @param {Values} given
 */
export function varied([thing, cell, values], given) {
  const name = given[cell] ?? given[thing];
  return name && given[values] ? `${name}=${given[values]}` : name;
}
