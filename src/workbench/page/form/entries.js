// A table of the scenario in which any of several names can be given a value, such as a character's stock.

import { make } from "../dom.js";
import { same, words } from "../names.js";
import { change } from "./changes.js";
import { onlyByHand } from "./chips.js";
import { optional, tomlValue, written } from "./keys.js";

/** @import { Path } from "../types.js" */

/**
 * A box for each entry that is there, and a menu that adds another. Emptying a box removes its entry.
 * @param {Path} path
 * @param {string} label
 * @param {Record<string, string>} offered With the value that each starts from.
 * @param {string[]} [elsewhere] The keys that have controls of their own.
 */
export function entries(path, label, offered, elsewhere = []) {
  const own = Object.keys(written(path) ?? {}).filter((key) => !elsewhere.some((other) => same(key, other)));
  const others = Object.keys(offered).filter((name) => !own.some((key) => same(key, name)));
  const id = `${path.join("/")}:add`;
  const options = others.map((value) => make("option", { value }, words(value)));
  const adder = onlyByHand(make("select", { id }, make("option", { value: "" }, "Add…"), ...options));
  adder.onchange = () => adder.value && change([...path, adder.value], tomlValue(offered[adder.value] ?? ""));
  const menu = make("div", { className: "field" }, make("label", { htmlFor: id }, label), adder);
  return [Object.keys(offered).length > 0 && menu, ...own.map((key) => optional([...path, key], key, "None"))];
}
