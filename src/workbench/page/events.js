// How the parts of the page tell each other what has happened.

/**
 * - `routed`: the address has changed.
 * - `edited`, with a path: that file's text has changed, whether here, in another tab or on disk.
 * - `moved`, with two paths: a file has a new name, or has none because it is gone.
 * - `saved`: a file has been written to disk.
 * - `overflowed`: the browser has stopped keeping unsaved text, or keeps it all again.
 * - `undoable`, `undone`: a change in the form or an answer in the builder has been made, or taken back.
 * - `outdated`: the answer no longer matches the open scenario.
 * - `settled`: the changes have paused, so it is time to ask again.
 * - `described`: the open scenario's controls, files or problems have changed.
 * - `built`: the builder has something else for the answer to show.
 * @typedef {"built" | "routed" | "edited" | "moved" | "saved" | "overflowed" | "undoable" | "undone" | "outdated" | "settled" | "described"} EventName
 */

const events = new EventTarget();

/**
 * @param {EventName} name
 * @param {(...paths: string[]) => unknown} listener
 */
export function on(name, listener) {
  events.addEventListener(name, (event) => listener(.../** @type {CustomEvent<string[]>} */ (event).detail));
}

/**
 * @param {EventName} name
 * @param {...string} paths
 */
export function announce(name, ...paths) {
  events.dispatchEvent(new CustomEvent(name, { detail: paths }));
}

/**
 * A map whose entries follow a file to its new name, and never pass to a later file of the same name.
 * @template Value
 * @returns {Map<string, Value | undefined>}
 */
export function byFile() {
  const map = new Map();
  on("moved", (from, to) => {
    if (to) map.set(to, map.get(from));
    map.delete(from);
  });
  return map;
}
