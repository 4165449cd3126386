// Requests to the server.

/** @import { Problem } from "./types.js" */

/** What the server said was wrong. */
export class Refusal extends Error {
  /** @param {Problem[]} problems */
  constructor(problems) {
    super(problems[0]?.message);
    this.problems = problems;
  }
}

/**
 * A conflict is an answer like any other, so it does not throw.
 * @param {string} route
 * @param {object} body
 * @param {AbortSignal} [signal]
 */
export async function post(route, body, signal) {
  const request = {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
    signal,
  };
  const response = await fetch(`api/${route}`, request).catch((error) => {
    const help = "start `downtime serve` again; your unsaved text is kept";
    throw signal?.aborted ? error : new Refusal([{ message: "the workbench is not answering", help }]);
  });
  if (response.ok || response.status === 409) return response;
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
