// The files that are open. Unsaved text is kept in the browser, so that it survives a reload.

import { Refusal, call } from "./api.js";
import { same, unused } from "./names.js";

/** @import { Listed, Opened, Welcome } from "./types.js" */

/**
 * `base` is the text before any edits, and `version` is null until the file is on disk.
 * @typedef {{ text: string, base: string, version: string | null }} File
 */

/** @type {Map<string, File>} */
const files = new Map();
/** @type {Listed[]} */
let listed = [];
let prefix = "";
/** Whether the browser had room for the last change. */
export let kept = true;

/** @param {Welcome} welcome */
export function attach(welcome) {
  listed = welcome.files;
  prefix = `downtime:${welcome.folder}:`;
  for (const [key, stored] of Object.entries(localStorage)) {
    const path = key.slice(prefix.length);
    if (key.startsWith(prefix) && !files.has(path)) files.set(path, JSON.parse(stored));
  }
  // An untouched copy of an example must not hide a file that has since been given its name.
  for (const [path, file] of files) if (file.version === null && !isEdited(file) && isOnDisk(path)) put(path, null);
}

/** @param {string} path */
export const get = (path) => files.get(path);

/** @param {File} file */
export const isEdited = (file) => file.text !== file.base;

/** @param {File} file */
export const isUnsaved = (file) => file.version === null || isEdited(file);

/** @param {string} path */
export const isOnDisk = (path) => listed.some((file) => same(file.path, path)) || Boolean(get(path)?.version);

export const edited = () => [...files].filter(([, file]) => isEdited(file)).map(([path]) => path);

/** The unsaved text that the server must read in place of the disk's. */
export function drafts() {
  return Object.fromEntries([...files].filter(([, file]) => isUnsaved(file)).map(([path, file]) => [path, file.text]));
}

/**
 * A stem that none of the user's work has with any of these endings.
 * @param {string} stem
 * @param {string[]} endings
 */
export function freeStem(stem, endings) {
  return unused(stem, (name) => endings.some((ending) => edited().includes(name + ending) || isOnDisk(name + ending)));
}

/**
 * @param {string} path
 * @param {File | null} file
 */
export function put(path, file) {
  if (file) files.set(path, file);
  else files.delete(path);
  try {
    if (file && isUnsaved(file)) localStorage.setItem(prefix + path, JSON.stringify(file));
    else localStorage.removeItem(prefix + path);
    kept = true;
  } catch {
    kept = false;
  }
}

/**
 * A new file. The user's own work counts as edited from the start, and a copy of an example does not.
 * @param {string} path
 * @param {string} text
 * @param {boolean} own
 */
export function create(path, text, own) {
  put(path, { text, base: own ? "" : text, version: null });
}

/**
 * @param {string} path
 * @param {string} text
 */
export function write(path, text) {
  const file = get(path);
  if (file) put(path, { ...file, text });
}

/**
 * @param {string} path
 * @param {Opened | null} opened
 */
export function adopt(path, opened) {
  put(path, opened && { ...opened, base: opened.text });
}

/**
 * Unsaved text if there is any, and otherwise what is on disk now.
 * @param {string} path
 */
export async function load(path) {
  const before = get(path);
  if (!before || !isUnsaved(before)) {
    const opened = await call("open", { name: path });
    if (get(path) === before) adopt(path, opened);
  }
  const file = get(path);
  if (!file) throw new Refusal([{ message: `there is no file called \`${path}\`` }]);
  return file;
}
