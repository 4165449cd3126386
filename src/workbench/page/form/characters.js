// The form's characters.

import { button, make } from "../dom.js";
import { pickFile, takeFile } from "../imports.js";
import { same } from "../names.js";
import { campaignKeys } from "./campaign.js";
import { END, change, changeAll, freeName, hasChanged } from "./changes.js";
import { chips } from "./chips.js";
import { folds, group } from "./controls.js";
import { entries } from "./entries.js";
import { bound, optional, remover, renamer, written, writtenNames } from "./keys.js";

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
    // They start as a copy of the last, so that they can do whatever that one can.
    const model = form.characters.at(-1)?.name ?? "";
    const casts = form.strategies.map((strategy) => ["strategies", strategy.name, "characters"]);
    const joined = casts.filter((cast) => writtenNames(cast).some((other) => same(other, model)));
    folds.set(`characters/${name}`, true);
    changeAll([
      ...names.map((each) => ({ path: ["characters", each], value: written(["characters", model]) ?? {} })),
      ...joined.map((cast) => ({ path: [...cast, END], value: name })),
    ]);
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
    const own = writtenNames([...path, key]);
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
    ...entries([...path, "has"], "Starts with", form.stocks),
    ...(written([...path, "campaign"]) ? campaignKeys(form, [...path, "campaign"]) : []),
    make(
      "div",
      { className: "actions" },
      renamer("characters", name),
      form.characters.length > 1 && remover("Remove this character", path, "add-character"),
    ),
  );
}
