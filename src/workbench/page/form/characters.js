// The form's characters.

import { button, make } from "../dom.js";
import { pickFile, takeFile } from "../imports.js";
import { same } from "../names.js";
import { campaignKeys } from "./campaign.js";
import { change, changeAll, freeName, hasChanged } from "./changes.js";
import { chips } from "./chips.js";
import { group } from "./controls.js";
import { bound, optional, remover, written } from "./keys.js";

/** @import { Character, Control, Form } from "../types.js" */

/** In letters. */
const LONGEST_LABEL = 24;

/**
 * A short description, such as "Dexterity", is a better label than the number's name. A long one goes underneath.
 * @param {Control} number
 */
const labelled = (number) =>
  number.about && number.about.length <= LONGEST_LABEL ? { ...number, name: number.about, about: null } : number;

/** @param {Form} form */
export function characters(form) {
  const add = () => {
    const name = freeName("characters", "Newcomer");
    // A scenario that lists no characters has one all the same, who must now be written down to stay.
    const isListed = written(["characters"]) || hasChanged(["characters"]);
    const names = isListed ? [name] : [...form.characters.map((other) => other.name), name];
    changeAll(names.map((each) => ({ path: ["characters", each], value: {} })));
  };
  return [
    ...form.characters.map((each) => character(form, each)),
    make(
      "div",
      { className: "actions" },
      button("Add a character", add, { id: "add-character" }),
      button("Import from Foundry…", () => pickFile(".json", takeFile), { id: "import-character" }),
    ),
  ];
}

/**
 * @param {Form} form
 * @param {Character} character
 */
function character(form, { name, numbers, training }) {
  const path = ["characters", name];
  const list = (/** @type {string} */ key, /** @type {string} */ label, /** @type {string[]} */ all, level = NaN) => {
    const own = [written([...path, key]) ?? []].flat().map(String);
    if (own.length + all.length === 0) return false;
    const others = all.filter((each) => !own.some((mine) => same(mine, each)));
    const inherited = others.filter((each) => training[each] === level);
    const offered = others.filter((each) => !inherited.includes(each));
    return chips([...path, key].join("/"), label, { own, inherited, offered }, (names) =>
      change([...path, key], names.length > 0 ? names : null),
    );
  };
  const stock = {
    name: "class",
    value: String(written([...path, "class"]) ?? ""),
    choices: ["", ...form.classes],
  };
  return group(
    path.join("/"),
    name,
    form.characters.length === 1,
    (stock.value !== "" || form.classes.length > 0) && bound([...path, "class"], stock),
    ...numbers.map((number) => bound([...path, number.name], labelled(number))),
    list("proficient", "Proficient", form.skills, 1),
    list("expert", "Expert", form.skills, 2),
    list("traits", "Traits", form.traits),
    optional([...path, "gold"], "Purse", "Unlimited credit"),
    ...(written([...path, "campaign"]) ? campaignKeys(form, [...path, "campaign"]) : []),
    form.characters.length > 1 && remover("Remove this character", path),
  );
}
