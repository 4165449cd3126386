// Requests to the host, which is the local server or the site's workers.

import { post } from "./host.js";
import { Refusal } from "./refusal.js";

export { Refusal, Unreachable } from "./refusal.js";
export { post };

/** @import { Problem } from "./types.js" */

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
