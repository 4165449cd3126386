// The form on the page lags behind the scenario's text. This makes a change mean what the user saw, however quick they are.

import { edit } from "../edits.js";
import { same, unused } from "../names.js";
import { project } from "../project.js";
import { suspect } from "./marks.js";

/** @import { Change, Path } from "../types.js" */

/** A place past the end of any list, where a new item goes. */
export const END = 1_000_000;

/** The changes since the form was built, by the paths that it shows. @type {Change[]} */
let made = [];

export const forgetChanges = () => void (made = []);

/**
 * @param {Path} path
 * @param {Path} start
 */
const startsWith = (path, start) => start.every((key, depth) => key === path[depth]);

/** @param {Path} path */
export const hasChanged = (path) => made.some((each) => startsWith(each.path, path));

/** The steps that are gone from the text, and whose later neighbours have moved up. */
export const removedItems = () =>
  made.filter(({ path, value }) => value === null && typeof path.at(-1) === "number").map(({ path }) => path);

/**
 * Where the text now has what the form shows at a path.
 * @param {Path} path
 */
function pathNow(path) {
  return path.map((key, depth) => {
    const isRenaming = (/** @type {Change} */ each) => each.path.length === depth + 1 && startsWith(path, each.path);
    if (typeof key === "string") return made.findLast((each) => each.rename && isRenaming(each))?.rename ?? key;
    const isEarlier = (/** @type {Path} */ gone) => startsWith(path, gone.slice(0, -1)) && Number(gone[depth]) < key;
    return key - removedItems().filter((gone) => gone.length === depth + 1 && isEarlier(gone)).length;
  });
}

/**
 * @param {Path} path
 * @param {unknown} value `null` removes what is there.
 * @param {boolean} [continues] Whether this is more of the same drag.
 */
export const change = (path, value, continues) => changeAll([{ path, value }], continues);

/**
 * @param {Change[]} changes One Undo takes back them all.
 * @param {boolean} [continues]
 */
export function changeAll(changes, continues) {
  const live = changes.filter(({ path }) => !removedItems().some((gone) => startsWith(path, gone)));
  const moved = live.map((each) => ({ ...each, path: pathNow(each.path) }));
  made.push(...live);
  suspect(moved[0]?.path ?? []);
  edit(moved, continues);
}

/**
 * Whether a new character or strategy of this name would replace one that is there, or is on its way.
 * @param {"characters" | "strategies"} section
 * @param {string} name
 */
export function isNameTaken(section, name) {
  const shown = project.form?.[section].some((other) => same(other.name, name));
  // A text that has had errors since it was last described may have names that no form has shown.
  const unseen = project.text !== project.formText && project.text?.toLowerCase().includes(name.toLowerCase());
  return Boolean(shown || unseen || hasChanged([section, name]) || made.some(({ rename }) => same(rename ?? "", name)));
}

/**
 * @param {"characters" | "strategies"} section
 * @param {string} name
 */
export const freeName = (section, name) => unused(name, (each) => isNameTaken(section, each), " ");
