// The form's targets: what the designer expects of the figures.

import { button, make } from "../dom.js";
import { usualTarget } from "../measures.js";
import { END, change } from "./changes.js";
import { bound, optional, remover, written } from "./keys.js";

/** @import { Form } from "../types.js" */

const ADDER = "add-target";

/** @param {Form} form */
export function targets(form) {
  const target = (/** @type {unknown} */ _, /** @type {number} */ place) => {
    const path = ["targets", place];
    const only = (/** @type {string} */ name, /** @type {{ name: string }[]} */ all) => {
      const choices = ["", ...all.map((each) => each.name)];
      const value = String(written([...path, name]) ?? "");
      return all.length > 1 && bound([...path, name], { name, value, choices, blank: "Every one" });
    };
    return make(
      "fieldset",
      {},
      make("h3", {}, `Target ${place + 1}`, make("small"), remover("Remove", path, ADDER)),
      optional([...path, "name"], "In words", "Such as It pays its way"),
      optional([...path, "expect"], "Expect", `Such as ${usualTarget()}`),
      only("strategy", form.strategies),
      only("character", form.characters),
    );
  };
  const add = () => change(["targets", END], { expect: usualTarget() });
  const all = [written(["targets"]) ?? []].flat().map(target);
  return [...all, make("div", { className: "actions" }, button("Add a target", add, { id: ADDER }))];
}
