// Ties a control to a key of the scenario.

import { Refusal } from "../api.js";
import { showDialog } from "../dialog.js";
import { button, make } from "../dom.js";
import { same } from "../names.js";
import { project } from "../project.js";
import { change, changeAll } from "./changes.js";
import { field, folds } from "./controls.js";
import { markable } from "./marks.js";

/** @import { Control, Path } from "../types.js" */

/**
 * What the scenario itself says at a path, before any default.
 * @param {Path} path
 * @returns {unknown}
 */
export function written(path) {
  return path.reduce((/** @type {unknown} */ found, key) => {
    if (typeof key === "number") return [found].flat()[key];
    return Object.entries(found ?? {}).find(([spelt]) => same(spelt, key))?.[1];
  }, project.form?.written);
}

/**
 * A name, or a list of them.
 * @param {Path} path
 */
export const writtenNames = (path) => [written(path) ?? []].flat().map(String);

/**
 * As a person would write it in TOML. Nothing at all removes the key, which brings back its default.
 * @param {string} text
 */
export function tomlValue(text) {
  if (text === "true" || text === "false") return text === "true";
  const isWhole = /^-?(\d{1,15}|\d{1,3}(,\d{3}){1,4})$/.test(text);
  return isWhole ? Number(text.replaceAll(",", "")) : text || null;
}

/** @param {Path} path */
const isAt = (path) => (/** @type {string | number} */ key, /** @type {number} */ depth) =>
  same(String(key), String(path[depth]));

/**
 * @param {Path} path
 * @param {Control} control
 */
export function bound(path, control) {
  // A formula such as `gold / 2` is shown as it was typed, and not as its value on the first day.
  const own = written(path);
  const value = typeof own === "string" && /[*/+(]/.test(own) ? own : control.value;
  const row = field(path.join("/"), { ...control, value }, (text, continues) =>
    change(path, tomlValue(text), continues),
  );
  return markable(row, (place) => place.path?.length === path.length && place.path.every(isAt(path)));
}

/**
 * A box for one of the scenario's own keys.
 * @param {Path} path
 * @param {string} name
 * @param {string} blank
 */
export function optional(path, name, blank) {
  return bound(path, { name, blank, value: String(written(path) ?? "") });
}

/**
 * A button that removes a character, a strategy, a step or a target, which must be the nearest `fieldset` around it.
 * @param {string} label
 * @param {Path} path
 * @param {string} heir The id of the control that then takes the focus.
 */
export function remover(label, path, heir) {
  const remove = () => {
    document.getElementById(heir)?.focus({ preventScroll: true });
    link.closest("fieldset")?.setAttribute("disabled", "");
    change(path, null);
  };
  const link = button(label, remove, { className: "link" });
  return link;
}

/**
 * @param {"characters" | "strategies"} section
 * @param {string} old
 */
export function renamer(section, old) {
  const id = (/** @type {string} */ name) => `${section}/${name}`;
  const ask = async () => {
    const box = make("input", { value: old, spellcheck: false });
    const rename = () => {
      const name = box.value.trim();
      if (!name || (!same(name, old) && project.form?.[section].some((other) => same(other.name, name)))) {
        throw new Refusal([{ message: name ? "that name is taken" : "it needs a name" }]);
      }
      folds.set(id(name), true);
      // The rebuilt form gives the focus to whatever has this one's id.
      link.id = `${id(name)}:rename`;
      // A scenario's only character need not be written down.
      if (written([section, old])) changeAll([{ path: [section, old], rename: name }]);
      else change([section, name], {});
    };
    await showDialog(`Rename ${old}`, [make("label", {}, "Name", box)], [["Rename", rename]]);
  };
  const link = button("Rename", ask, { className: "link", id: `${id(old)}:rename` });
  return link;
}
