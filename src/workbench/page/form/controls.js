// Sliders, menus and boxes, each with its label.

import { button, fill, make } from "../dom.js";
import { words } from "../names.js";
import { sentence } from "../problems.js";

/** @import { Control } from "../types.js" */

/** @typedef {(text: string, continues?: boolean) => unknown} Setter */

/**
 * @param {string} id Stays the same when the form is rebuilt, so that the focus can be put back.
 * @param {Control} control
 * @param {Setter} set
 */
export function field(id, control, set) {
  const { name, about, problem, value, choices = [], stops = [], suggestions = [] } = control;
  const label = make("label", { htmlFor: id }, words(name));
  const note = problem ? sentence(problem) : about ? [about] : [];
  const hint =
    note.length > 0 && make("p", { className: problem ? "hint wrong" : "hint", id: `${encodeURI(id)}:hint` }, ...note);
  const row = (/** @type {HTMLElement[]} */ ...inputs) => {
    if (hint) inputs[0]?.setAttribute("aria-describedby", hint.id);
    if (problem) inputs[0]?.setAttribute("aria-invalid", "true");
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
  // A browser sends no `change` for text that `rebuild` has carried over, so the box keeps track for itself.
  const finish = () => box.value.trim() !== box.defaultValue && set((box.defaultValue = box.value.trim()));
  box.onchange = box.onblur = () => void finish();
  box.onkeydown = ({ key, isComposing }) => void (key === "Enter" && !isComposing && finish());
  if (suggestions.length > 0) {
    const options = suggestions.map((value) => make("option", { value }, control.labels?.[value]));
    box.setAttribute("list", `${id}:suggestions`);
    return row(box, make("datalist", { id: `${id}:suggestions` }, ...options));
  }
  if (control.isStepped) {
    const stepper = (/** @type {string} */ label, /** @type {number} */ by) => {
      const next = () => String(Math.min(Math.max(1, (Number(box.value) || 1) + by), control.most ?? Infinity));
      const step = () => ((box.value = next()), finish());
      // A button that was truly disabled would drop the keyboard's focus.
      return button(label, step, { id: `${id}:${label}`, ariaDisabled: String(next() === value) });
    };
    return row(make("div", { className: "stepper" }, stepper("Previous", -1), box, stepper("Next", 1)));
  }
  if (stops.length < 2) return row(box);
  Object.assign(box, { id: `${id}:exact`, ariaLabel: `${words(name)}, typed`, className: "exact" });
  return row(slider(id, stops, box, set), box);
}

/** The box that the user is typing in, if any. */
export function activeBox() {
  const { activeElement } = document;
  return activeElement instanceof HTMLInputElement && activeElement.type === "text" ? activeElement : null;
}

/** Takes what has been typed in a box, as if the user had pressed Enter. */
export const finishTyping = () => activeBox()?.dispatchEvent(new Event("change"));

/**
 * Replaces some controls with newer ones, and carries over the focus and anything that is half typed.
 * @param {HTMLElement} parent
 * @param {import("../dom.js").Child[]} controls
 */
export function rebuild(parent, controls) {
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  const old = focused && activeBox();
  // Removing a box would count as leaving it.
  if (old) old.onchange = old.onblur = null;
  fill(parent, ...controls);
  const again = focused && document.getElementById(focused.id);
  again?.focus({ preventScroll: true });
  if (!old || !(again instanceof HTMLInputElement)) return;
  const wasAllSelected = old.selectionStart === 0 && old.selectionEnd === old.value.length;
  if (old.value.trim() !== old.defaultValue) again.value = old.value;
  again.setSelectionRange(old.selectionStart, wasAllSelected ? again.value.length : old.selectionEnd);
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
  const plain = { true: "Yes", false: "No", "": control.blank ?? "None", ...control.labels };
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
  const open = folds.get(id) ?? usuallyOpen;
  const details = make("details", { className: "group", open }, summary, make("fieldset", {}, ...contents));
  details.ontoggle = () => folds.set(id, details.open);
  return details;
}
