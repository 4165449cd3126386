// The site's saved files, in IndexedDB. The module cannot wait for one, so all are read before each request.

/** @import { Answer } from "./worker.js" */

const STORE = "files";

/** Each file's text, by its path. @type {Map<string, string>} */
let texts = new Map();
/** Where a change is being made. @type {IDBObjectStore} */
let store;

/** The site's own path, since its host may have other copies of it. */
export const name = () => new URL("..", import.meta.url).pathname;
export const paths = () => [...texts.keys()];
export const read = (/** @type {string} */ path) => texts.get(path);
export const write = (/** @type {string} */ path, /** @type {string} */ text) => void store.put({ path, text });
export const remove = (/** @type {string} */ path) => void store.delete(path);

/**
 * @template Result
 * @param {IDBRequest<Result>} request
 * @returns {Promise<Result>}
 */
const outcome = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function open() {
  const request = indexedDB.open(`downtime:${name()}`);
  request.onupgradeneeded = () => request.result.createObjectStore(STORE, { keyPath: "path" });
  return outcome(request);
}

/**
 * Reads the files and acts on them in one transaction, so that no other tab can come between.
 * @template Result
 * @param {IDBDatabase} database
 * @param {IDBTransactionMode} mode
 * @param {() => Result} act
 */
async function transact(database, mode, act) {
  const transaction = database.transaction(STORE, mode, { durability: "strict" });
  // It closes once the transaction has ended.
  database.close();
  const ended = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  store = transaction.objectStore(STORE);
  const acted = outcome(store.getAll()).then((files) => {
    texts = new Map(files.map(({ path, text }) => [path, text]));
    return act();
  });
  return (await Promise.all([acted, ended]))[0];
}

/** Catches up with what is saved. A browser that refuses to store anything has no files. */
export async function look() {
  const database = await open().catch(() => null);
  if (database) await transact(database, "readonly", () => {});
}

/**
 * @param {() => Answer} act May write and remove files.
 * @returns {Promise<Answer>}
 */
export async function change(act) {
  try {
    return await transact(await open(), "readwrite", act);
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
    const [message, cure] =
      error.name === "QuotaExceededError"
        ? ["this browser's storage is full", "delete some under Your files"]
        : ["this browser refuses to store files for this page", "allow it to keep this site's data"];
    return { problems: [{ message, help: `download your files from the Download menu, or ${cure}` }] };
  }
}
