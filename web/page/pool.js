// Workers that take one request at a time. One that is stopped or has crashed is ended, and another takes its place.

import { Refusal, Unreachable } from "./refusal.js";

/** @import { Answer, Request } from "./worker.js" */

/** In bytes. A module never gives memory back, so a worker that has grown past this is not used again. */
const LARGEST_KEPT = 256_000_000;

/** @param {string} reason */
const crash = (reason) =>
  new Refusal([
    {
      message: `the work ended without an answer: ${reason}`,
      help: "nothing of yours is lost. Try again, or ask for less, such as fewer strategies or a shorter horizon",
    },
  ]);

const unfetched = () =>
  new Unreachable([{ message: "a part of this page could not be fetched", help: "check your connection, and reload" }]);

/**
 * @param {Worker} worker
 * @param {Request | WebAssembly.Module} message
 * @param {AbortSignal} [signal]
 * @returns {Promise<{ answer: Answer, memory: number }>}
 */
function exchange(worker, message, signal) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    signal?.addEventListener("abort", () => reject(signal.reason));
    // Bare words are a worker's last.
    worker.onmessage = ({ data }) => (typeof data === "string" ? reject(crash(data)) : resolve(data));
    worker.postMessage(message);
  });
}

/**
 * @param {string} script
 * @param {() => Promise<WebAssembly.Module>} compile
 * @param {number} most How many requests may be worked on at once.
 */
export function pool(script, compile, most) {
  /** The one that was used last is last. @type {Promise<Worker>[]} */
  const idle = [];
  /** @type {Set<Promise<unknown>>} */
  const running = new Set();

  async function start() {
    const worker = new Worker(new URL(script, import.meta.url), { type: "module" });
    try {
      const unloaded = new Promise((_, reject) => (worker.onerror = () => reject(unfetched())));
      await Promise.race([unloaded, compile().then((module) => exchange(worker, module))]);
      return worker;
    } catch (error) {
      worker.terminate();
      throw error;
    }
  }

  /** Has a worker ready for the next request. */
  function prepare() {
    if (idle.length > 0) return;
    const spare = start();
    idle.push(spare);
    spare.catch(() => idle.includes(spare) && idle.splice(idle.indexOf(spare), 1));
  }

  /** @type {(request: Request, signal?: AbortSignal) => Promise<Answer>} */
  async function attempt(request, signal) {
    signal?.throwIfAborted();
    const starting = idle.pop() ?? start();
    if (most > 1) prepare();
    const worker = await starting;
    const { answer, memory } = await exchange(worker, request, signal).catch((error) => {
      worker.terminate();
      throw error;
    });
    if (memory > LARGEST_KEPT) worker.terminate();
    else idle.push(starting);
    return answer;
  }

  /** @type {(request: Request, signal?: AbortSignal) => Promise<Answer>} */
  async function run(request, signal) {
    while (running.size >= most) await Promise.race(running).catch(() => {});
    const turn = attempt(request, signal).finally(() => running.delete(turn));
    running.add(turn);
    return turn;
  }

  return { prepare, run };
}
