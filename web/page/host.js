// The page's host on the site: the same Rust as the server's, in web workers. This file replaces the server's host.js.

import { pool } from "./pool.js";
import { Refusal, Unreachable, tooLarge } from "./refusal.js";

/** @import { Welcome } from "./types.js" */

/** In characters. The server's limit is as many bytes. */
const LARGEST_REQUEST = 12_000_000;
const MOST_AT_ONCE = 4;

/** @type {boolean} */
export const inBrowser = true;

/**
 * Gives the way to get a module, which is fetched and compiled once for all its workers.
 * @param {string} name
 * @param {string} help For when it cannot be fetched.
 */
function compiler(name, help) {
  /** @type {Promise<WebAssembly.Module> | undefined} */
  let compiled;
  const compile = async () => {
    const response = await fetch(new URL(`${name}.wasm.gzip`, import.meta.url)).catch(() => null);
    if (!response?.ok) throw new Unreachable([{ message: "a part of this page could not be fetched", help }]);
    const bytes = response.body?.pipeThrough(new DecompressionStream("gzip"));
    return WebAssembly.compileStreaming(new Response(bytes, { headers: { "content-type": "application/wasm" } }));
  };
  return () =>
    (compiled ??= compile().catch((error) => {
      compiled = undefined;
      throw error;
    }));
}

const workbench = compiler("workbench", "check your connection, and reload the page");
const press = compiler("press", "the first PDF or PNG needs a connection. If you have one, reload the page");

/** Quick calls have a worker to themselves, so that they never wait for an analysis. */
const calls = pool("workbench-worker.js", workbench, 1);
const jobs = pool("workbench-worker.js", workbench, MOST_AT_ONCE);
const printing = pool("press-worker.js", press, 1);

/** @returns {Promise<Welcome>} */
export async function connect() {
  jobs.prepare();
  const welcome = await (await post("welcome", {})).json();
  // Where this is missing or refused, the page still works, but only with a connection.
  navigator.serviceWorker?.register(new URL("../offline.js", import.meta.url)).catch(() => {});
  return welcome;
}

/** @param {() => unknown} listener */
export const onReturn = (listener) => addEventListener("online", listener);

/**
 * @param {string} route
 * @param {object} body
 * @param {AbortSignal} [signal]
 */
export async function post(route, body, signal) {
  const json = JSON.stringify(body);
  if (json.length > LARGEST_REQUEST) throw tooLarge();
  // A browser may clear a site's storage when it runs short, unless it has agreed not to.
  if (route === "save") navigator.storage?.persist().catch(() => {});
  let answer = await (route === "work" ? jobs : calls).run({ route, json }, signal);
  if ("reply" in answer && "format" in body && (body.format === "pdf" || body.format === "png")) {
    answer = await printing.run({ route: body.format, json: String(answer.reply) }, signal);
  }
  if ("problems" in answer) throw new Refusal(answer.problems);
  return new Response(answer.reply);
}
