// Each file as the user sees it: their draft if they have one, and otherwise what is on disk.
// Drafts live only in the browser's storage, so every tab sees the same text and none can overwrite a newer one.

import { Refusal, Unreachable, call } from "./api.js";
import { announce } from "./events.js";
import { same, split, unused } from "./names.js";
import * as storage from "./storage.js";

/** @import { Listed, Opened } from "./types.js" */

/**
 * @typedef {object} File
 * @property {string} text
 * @property {string} base The text before any edits.
 * @property {string | null} version That of `base` on disk, or `null` for a file that has never been saved.
 * @property {boolean} [own] The user brought or named it, so it is their work even before they edit it.
 * @property {string} [scenario] The one that it was last changed for, and is saved with.
 */

/** The files without drafts, as they were last read. @type {Map<string, File>} */
const onDisk = new Map();
/** What the folder held when it was last listed. @type {Listed[]} */
export let listed = [];

/**
 * The storage also holds things that are not files, under names with no ending.
 * @param {string} name
 */
const isPath = (name) => split(name).ending !== "";

/** @returns {[path: string, draft: File][]} */
export const allDrafts = () =>
  storage
    .names()
    .filter(isPath)
    .map((path) => [path, storage.read(path)]);

/** The text that the server must read in place of the disk's. */
export const drafts = () => Object.fromEntries(allDrafts().map(([path, { text }]) => [path, text]));

/**
 * @param {string} path
 * @returns {File | undefined}
 */
export const get = (path) => storage.read(path) ?? onDisk.get(path);

/** @param {File | undefined} file */
export const isUnsaved = (file) => Boolean(file && (file.version === null || file.text !== file.base));

/**
 * An untouched copy of an example is unsaved, and yet is nobody's work.
 * @param {File | undefined} file
 */
export const isUnsavedWork = (file) => Boolean(file && (file.own || file.text !== file.base));

export const unsavedWork = () => allDrafts().flatMap(([path, draft]) => (isUnsavedWork(draft) ? path : []));

/** @param {string} path */
const isListed = (path) => listed.some((file) => same(file.path, path));

/** @param {string} path */
export function isTaken(path) {
  return isListed(path) || [...onDisk.keys(), ...storage.names()].some((other) => same(other, path));
}

/**
 * A stem that no file has with any of these endings.
 * @param {string} stem
 * @param {string[]} endings
 */
export const freeStem = (stem, endings) => unused(stem, (name) => endings.some((ending) => isTaken(name + ending)));

/** @param {Listed[]} found The files in the folder now. */
export function list(found) {
  listed = found;
  // An untouched copy of an example must not hide a file that has since been given its name.
  for (const [path, draft] of allDrafts()) if (!isUnsavedWork(draft) && isListed(path)) remove(path);
}

/**
 * @param {string} path
 * @param {File} file
 */
function put(path, file) {
  const before = get(path);
  if (isUnsaved(file)) storage.write(path, file);
  else {
    onDisk.set(path, file);
    storage.write(path, null);
  }
  if (before && before.text !== file.text) announce("edited", path);
}

/**
 * @param {string} path
 * @param {string} text
 * @param {{ own?: boolean, scenario?: string }} about
 */
export const create = (path, text, about) => put(path, { text, base: text, version: null, ...about });

/**
 * @param {string} path
 * @param {string} text
 * @param {string} scenario
 */
export function write(path, text, scenario) {
  // The file may have been deleted while it was being edited.
  put(path, { base: "", version: null, ...get(path), text, scenario });
}

/**
 * Takes the disk's text in place of any draft.
 * @param {string} path
 * @param {Opened} opened
 */
export const adopt = (path, { text, version }) => put(path, { text, base: text, version });

/**
 * Anything typed while the save was on its way stays as a draft.
 * @param {string} path
 * @param {Opened} saved
 */
export function markSaved(path, saved) {
  const { text, scenario } = get(path) ?? { ...saved, scenario: undefined };
  put(path, { text, base: saved.text, version: saved.version, scenario });
  announce("saved");
}

/**
 * Forgets a file and its draft. The disk is not touched.
 * @param {string} path
 * @param {string} [successor] The name that it has been saved under.
 */
export function remove(path, successor = "") {
  onDisk.delete(path);
  storage.write(path, null);
  for (const [other, draft] of allDrafts()) {
    if (draft.scenario === path) storage.write(other, { ...draft, scenario: successor });
  }
  announce("moved", path, successor);
}

/**
 * Catches up with the disk, unless the file has a draft.
 * @param {string} path
 */
export async function reread(path) {
  if (storage.read(path)) return;
  const before = onDisk.get(path);
  /** @type {Opened | null} */
  const opened = await call("open", { name: path }).catch((error) => {
    // A file that can no longer be opened is as good as gone.
    if (before && !(error instanceof Unreachable)) return null;
    throw error;
  });
  if (storage.read(path) || onDisk.get(path) !== before) return;
  if (opened) adopt(path, opened);
  else if (before) remove(path);
}

/** @param {string} path */
export async function load(path) {
  await reread(path);
  const file = get(path);
  if (!file) throw new Refusal([{ message: `there is no file called \`${path}\`` }]);
  return file;
}

export function followOtherTabs() {
  storage.onChangeInAnotherTab(async (path, /** @type {File | null} */ before) => {
    if (!isPath(path)) return;
    // If the other tab has saved or discarded its draft, that text stands in until the disk says which.
    if (before) onDisk.set(path, { text: before.text, base: before.text, version: before.version ?? "" });
    announce("edited", path);
    await reread(path).catch(() => {});
  });
}
