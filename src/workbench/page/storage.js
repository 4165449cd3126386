// What the browser keeps for the host's folder, which survives a reload.

import { announce } from "./events.js";

let prefix = "";

/** @param {string} folder */
export function attach(folder) {
  prefix = `downtime:${folder}:`;
}

/** @param {string | null} key */
const nameOf = (key) => (key?.startsWith(prefix) ? key.slice(prefix.length) : "");

/** @param {"localStorage" | "sessionStorage"} kind */
function area(kind) {
  try {
    return window[kind];
  } catch {
    // Where cookies are blocked, so much as naming it is an error.
    return null;
  }
}

/** @param {Storage | null} kept */
function store(kept) {
  /** What the browser would not take, which lasts only as long as this page. @type {Map<string, string>} */
  const overflow = new Map();
  /** @type {(name: string, json: string) => boolean} */
  const keep = (name, json) => {
    try {
      kept?.setItem(prefix + name, json);
      return kept !== null;
    } catch {
      return false;
    }
  };
  return {
    isRefused: () => kept === null,
    isFull: () => overflow.size > 0,
    names: () => [...new Set([...Object.keys(kept ?? {}).map(nameOf), ...overflow.keys()])].filter(Boolean),
    /** @param {string} name */
    read: (name) => JSON.parse(overflow.get(name) ?? kept?.getItem(prefix + name) ?? "null"),
    /**
     * @param {string} name
     * @param {unknown} value `null` removes it.
     */
    write(name, value) {
      const [before, json] = [overflow.size, JSON.stringify(value)];
      overflow.delete(name);
      if (value === null) kept?.removeItem(prefix + name);
      else if (!keep(name, json)) overflow.set(name, json);
      if (overflow.size !== before) announce("overflowed");
    },
  };
}

/** All the folder's tabs share this one. */
export const { isRefused, isFull, names, read, write } = store(area("localStorage"));

export const thisTab = store(area("sessionStorage"));

/** @param {(name: string, before: any) => unknown} listener */
export function onChangeInAnotherTab(listener) {
  addEventListener(
    "storage",
    ({ key, oldValue }) => nameOf(key) && listener(nameOf(key), JSON.parse(oldValue ?? "null")),
  );
}
