// Requests to the server.

/** @import { Problem } from "./types.js" */

/** The browser stores this apart for each port, and shares it between that port's tabs. */
let tokenKey = "downtime token";

const NO_TOKEN = {
  message: "this page needs the address that `downtime serve` printed",
  help: "copy the whole of it from the terminal, with its `?token=`. It is new at each start. Unsaved text is kept",
};

/** What the server said was wrong. */
export class Refusal extends Error {
  /** @param {Problem[]} problems */
  constructor(problems) {
    super(problems[0]?.message);
    this.problems = problems;
  }
}

/** The server has stopped, or has been started again with another token. */
export class Unreachable extends Refusal {}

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

/** Keeps the address's token if the server knows it. That of an old bookmark must not displace a good one. */
export async function keepToken() {
  const token = new URLSearchParams(location.search).get("token");
  if (token && (await send("token", token, {})).ok) localStorage.setItem(tokenKey, token);
}

/** @param {() => unknown} listener Told when another tab has been opened at a restarted server's address. */
export const onNewToken = (listener) => addEventListener("storage", ({ key }) => key === tokenKey && listener());

/**
 * From now on this tab takes a restarted server's token only if that server has the same folder.
 * @param {string} folder
 */
export function stayWith(folder) {
  const token = localStorage.getItem(tokenKey) ?? "";
  tokenKey += ` for ${folder}`;
  localStorage.setItem(tokenKey, token);
}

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
  if (response.status === 413) {
    throw new Refusal([{ message: "this is too large", help: "take out any embedded images, or split the file" }]);
  }
  const isJson = response.headers.get("content-type") === "application/json";
  throw new Refusal(isJson ? (await response.json()).problems : [{ message: await response.text() }]);
}

/**
 * @param {string} route
 * @param {object} body
 * @param {AbortSignal} [signal]
 */
export async function call(route, body, signal) {
  return (await post(route, body, signal)).json();
}

/**
 * @param {unknown} error
 * @returns {Problem[]}
 */
export function problemsOf(error) {
  return error instanceof Refusal ? error.problems : [{ message: String(error) }];
}
