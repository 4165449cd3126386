// The form's characters.

import { button, make } from "../dom.js";
import { pickFile, takeFile } from "../imports.js";
import { same, unused } from "../names.js";
import { edit, project } from "../project.js";
import { chips, group } from "./controls.js";
import { bound, optional, written } from "./keys.js";

/** @import { Character, Form } from "../types.js" */

/** @param {Form} form */
export function characters(form) {
  const add = () => {
    const name = unused("Newcomer", (name) => form.characters.some((other) => same(other.name, name)), " ");
    // A scenario that lists no characters has one all the same, who must now be written down to stay.
    const names = written(["characters"]) ? [name] : [...form.characters.map((other) => other.name), name];
    return edit(names.map((each) => ({ path: ["characters", each], value: { level: 1 } })));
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
    const others = all.filter((each) => !own.some((mine) => same(mine, each)));
    const inherited = others.filter((each) => training[each] === level);
    const offered = others.filter((each) => !inherited.includes(each)).sort();
    return chips([...path, key].join("/"), label, { own, inherited, offered }, (names) =>
      edit([{ path: [...path, key], value: names.length > 0 ? names : null }]),
    );
  };
  const stock = {
    name: "class",
    value: String(written([...path, "class"]) ?? ""),
    choices: ["", ...project.library.classes],
  };
  const remove = button("Remove this character", () => edit([{ path, value: null }]), { className: "link" });
  return group(
    path.join("/"),
    name,
    form.characters.length === 1,
    bound([...path, "class"], stock),
    ...numbers.map((number) =>
      bound([...path, number.name], { ...number, name: number.about ?? number.name, about: null }),
    ),
    list("proficient", "Proficient", form.skills, 1),
    list("expert", "Expert", form.skills, 2),
    list("traits", "Traits", form.traits),
    optional([...path, "gold"], "Purse", "Unlimited credit"),
    form.characters.length > 1 && remove,
  );
}
