// The page's host, when that is `downtime serve`. The site has another file in place of this one, with the same exports.

import { Refusal, Unreachable, tooLarge } from "./refusal.js";

/** @import { Welcome } from "./types.js" */

/** Whether the work is done, and saved files are kept, in the browser itself. @type {boolean} */
export const inBrowser = false;

/** The browser stores this apart for each port, and shares it between that port's tabs. */
let tokenKey = "downtime token";

const NO_TOKEN = {
  message: "this page needs the address that `downtime serve` printed",
  help: "copy the whole of it from the terminal, with its `?token=`. It is new at each start. Unsaved text is kept",
};

/**
 * @param {string} route
 * @param {string | null} token
 * @param {object} body
 * @param {AbortSignal} [signal]
 */
function send(route, token, body, signal) {
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  return fetch(`api/${route}?token=${encodeURIComponent(token ?? "")}`, { ...request, signal });
}

/** @returns {Promise<Welcome>} */
export async function connect() {
  // The token of an old bookmark must not displace a good one.
  const given = new URLSearchParams(location.search).get("token");
  if (given && (await send("token", given, {})).ok) localStorage.setItem(tokenKey, given);
  const welcome = await (await post("welcome", {})).json();
  // From now on this tab takes a restarted server's token only if that server has the same folder.
  const token = localStorage.getItem(tokenKey) ?? "";
  tokenKey += ` for ${welcome.folder}`;
  localStorage.setItem(tokenKey, token);
  return welcome;
}

/** @param {() => unknown} listener Told when another tab has been opened at a restarted server's address. */
export const onReturn = (listener) => addEventListener("storage", ({ key }) => key === tokenKey && listener());

/**
 * @param {string} route
 * @param {object} body
 * @param {AbortSignal} [signal]
 */
export async function post(route, body, signal) {
  const response = await send(route, localStorage.getItem(tokenKey), body, signal).catch((error) => {
    const help = "start `downtime serve` again, and open the address that it prints. Unsaved text is kept";
    throw signal?.aborted ? error : new Unreachable([{ message: "the workbench is not answering", help }]);
  });
  if (response.ok) return response;
  if (response.status === 401) throw new Unreachable([NO_TOKEN]);
  if (response.status === 413) throw tooLarge();
  const isJson = response.headers.get("content-type") === "application/json";
  throw new Refusal(isJson ? (await response.json()).problems : [{ message: await response.text() }]);
}
