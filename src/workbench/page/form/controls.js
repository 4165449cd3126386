// Sliders, menus and boxes, each with its label.

import { button, make } from "../dom.js";
import { words } from "../names.js";

/** @import { Control } from "../types.js" */

/** @typedef {(text: string, continues?: boolean) => unknown} Setter */

/**
 * @param {string} id Stays the same when the form is rebuilt, so that the focus can be put back.
 * @param {Control} control
 * @param {Setter} set
 */
export function field(id, control, set) {
  const { name, about, value, choices = [], stops = [] } = control;
  const label = make("label", { htmlFor: id }, words(name));
  const hint = about && make("p", { className: "hint", id: `${id}:hint` }, about);
  const row = (/** @type {HTMLElement[]} */ ...inputs) => {
    if (hint) inputs[0]?.setAttribute("aria-describedby", hint.id);
    return make("div", { className: "field" }, label, ...inputs, hint);
  };
  if (choices.length > 0) return row(menu(id, control, set));
  const box = make("input", {
    id,
    defaultValue: value,
    placeholder: control.blank ?? "",
    spellcheck: false,
    autocomplete: "off",
  });
  box.onchange = () => set((box.defaultValue = box.value.trim()));
  if (stops.length < 2) return row(box);
  Object.assign(box, { id: `${id}:exact`, ariaLabel: `${words(name)}, typed`, className: "exact" });
  return row(slider(id, stops, box, set), box);
}

/**
 * @param {string} id
 * @param {Control} control
 * @param {Setter} set
 */
function menu(id, control, set) {
  const { value, choices: offered = [] } = control;
  const choices = offered.includes(value) ? offered : [value, ...offered];
  /** @type {Record<string, string>} */
  const plain = { true: "Yes", false: "No", "": control.blank ?? "None" };
  const shown = (/** @type {string} */ choice) =>
    Object.hasOwn(plain, choice) ? plain[choice] : /^\d*d\d|\./.test(choice) ? choice : words(choice);
  const options = choices.map((choice) => make("option", { value: choice, selected: choice === value }, shown(choice)));
  const select = make("select", { id, onchange: () => set(select.value) }, ...options);
  return select;
}

/**
 * @param {string} id
 * @param {string[]} stops
 * @param {HTMLInputElement} box Shows the value, and takes one that is not a stop.
 * @param {Setter} set
 */
function slider(id, stops, box, set) {
  const range = make("input", { id, type: "range", max: String(stops.length - 1), ariaValueText: box.value });
  range.valueAsNumber = Math.max(0, stops.indexOf(box.value));
  let dragging = false;
  range.oninput = () => {
    range.ariaValueText = box.value = box.defaultValue = stops[range.valueAsNumber] ?? "";
    set(box.value, dragging);
    dragging = true;
  };
  range.onchange = () => (dragging = false);
  return range;
}

/**
 * A list of names, with a menu that adds to it.
 * @param {string} id
 * @param {string} label
 * @param {{ own: string[], inherited: string[], offered: string[] }} names Only its own can be removed.
 * @param {(own: string[]) => unknown} set
 */
export function chips(id, label, { own, inherited, offered }, set) {
  const chip = (/** @type {string} */ name) =>
    button(`${words(name)} ×`, () => set(own.filter((other) => other !== name)), {
      className: "chip",
      ariaLabel: `Remove ${words(name)}`,
    });
  const options = offered.map((name) => make("option", { value: name }, words(name)));
  const adder = make("select", { id, className: "chip" }, make("option", { value: "" }, "Add…"), ...options);
  adder.onchange = () => adder.value && set([...own, adder.value]);
  // In a closed menu an arrow key chooses at once, which here would add the first name.
  adder.onkeydown = (event) => {
    if (event.key !== "ArrowDown" || !adder.showPicker) return;
    event.preventDefault();
    adder.showPicker();
  };
  const fixed = inherited.map((name) =>
    make("span", { className: "chip", title: "From the class or the export" }, words(name)),
  );
  const all = make("div", { className: "chips" }, ...fixed, ...own.map(chip), adder);
  return make("div", { className: "field" }, make("label", { htmlFor: id }, label), all);
}

/** Which groups the user has opened or closed. @type {Map<string, boolean>} */
export const folds = new Map();

/**
 * @param {string} id
 * @param {string} title
 * @param {boolean} usuallyOpen
 * @param {...import("../dom.js").Child} contents
 */
export function group(id, title, usuallyOpen, ...contents) {
  const summary = make("summary", { id }, title);
  const details = make("details", { className: "group", open: folds.get(id) ?? usuallyOpen }, summary, ...contents);
  details.ontoggle = () => folds.set(id, details.open);
  return details;
}
