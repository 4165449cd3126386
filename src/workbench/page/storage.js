// What the browser keeps for the served folder. All its tabs share this, and it survives a reload.

let prefix = "";
/** What the browser had no room for, which lasts only as long as this tab. @type {Map<string, string>} */
const overflow = new Map();

/** @param {string} folder */
export function attach(folder) {
  prefix = `downtime:${folder}:`;
}

/** @param {string} name */
export const keyOf = (name) => prefix + name;

/** @param {string | null} key */
const nameOf = (key) => (key?.startsWith(prefix) ? key.slice(prefix.length) : "");

export const names = () => [...new Set([...Object.keys(localStorage).map(nameOf), ...overflow.keys()])].filter(Boolean);

export const isFull = () => overflow.size > 0;

/** @param {string} name */
export const read = (name) => JSON.parse(overflow.get(name) ?? localStorage.getItem(keyOf(name)) ?? "null");

/**
 * @param {string} name
 * @param {unknown} value `null` removes it.
 */
export function write(name, value) {
  overflow.delete(name);
  if (value === null) return localStorage.removeItem(keyOf(name));
  try {
    localStorage.setItem(keyOf(name), JSON.stringify(value));
  } catch {
    overflow.set(name, JSON.stringify(value));
  }
}

/** @param {(name: string, before: any) => unknown} listener */
export function onChangeInAnotherTab(listener) {
  addEventListener(
    "storage",
    ({ key, oldValue }) => nameOf(key) && listener(nameOf(key), JSON.parse(oldValue ?? "null")),
  );
}
