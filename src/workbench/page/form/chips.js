// A list of names, with a menu that adds to it.

import { button, fill, make } from "../dom.js";
import { words } from "../names.js";

/**
 * In a closed menu an arrow key chooses at once, which in one that adds to a list would add the first name.
 * @param {HTMLSelectElement} menu
 */
export function onlyByHand(menu) {
  menu.onkeydown = (event) => {
    if (event.key !== "ArrowDown" || !menu.showPicker) return;
    event.preventDefault();
    menu.showPicker();
  };
  return menu;
}

/**
 * The list shows each change at once, so that the next one starts from it.
 * @param {string} id
 * @param {string} label
 * @param {{ own: string[], inherited: string[], offered: string[] }} names Only its own can be removed.
 * @param {(own: string[]) => unknown} set
 */
export function chips(id, label, { own, inherited, offered }, set) {
  const known = [...own, ...offered].sort();
  const [chosen, adder] = [make("span"), onlyByHand(make("select", { id, className: "chip" }))];
  const chip = (/** @type {string} */ name) =>
    button(`${words(name)} ×`, () => update(own.filter((other) => other !== name)), {
      className: "chip",
      ariaLabel: `Remove ${words(name)}`,
    });
  const show = () => {
    const options = known.filter((name) => !own.includes(name)).map((value) => make("option", { value }, words(value)));
    fill(adder, make("option", { value: "" }, "Add…"), ...options);
    fill(chosen, ...own.map(chip));
  };
  const update = (/** @type {string[]} */ names) => {
    own = names;
    adder.focus({ preventScroll: true });
    show();
    set(own);
  };
  adder.onchange = () => adder.value && update([...own, adder.value]);
  show();
  const fixed = inherited.map((name) =>
    make("span", { className: "chip", title: "From the class or the export" }, words(name)),
  );
  const all = make("div", { className: "chips" }, ...fixed, chosen, adder);
  return make("div", { className: "field" }, make("label", { htmlFor: id }, label), all);
}
