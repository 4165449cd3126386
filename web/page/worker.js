// What every worker does: it is sent its module, and then answers requests until it crashes.

/** @import { Problem } from "./types.js" */

/** @typedef {{ route: string, json: string }} Request */
/** @typedef {{ reply: string | Uint8Array<ArrayBuffer> } | { problems: Problem[] }} Answer */

/**
 * @param {(options: { module_or_path: WebAssembly.Module }) => Promise<{ memory: WebAssembly.Memory }>} instantiate
 * @param {(request: Request) => Promise<Answer> | Answer} answer
 */
export function serve(instantiate, answer) {
  /** @type {WebAssembly.Memory} */
  let memory;
  onmessage = async ({ data }) => {
    try {
      if (data instanceof WebAssembly.Module) {
        ({ memory } = await instantiate({ module_or_path: data }));
        postMessage({});
      } else postMessage({ answer: await answer(data), memory: memory.buffer.byteLength });
    } catch (error) {
      // A panic has said what it was already, so a trap is most likely an allocation that failed.
      postMessage(error instanceof WebAssembly.RuntimeError ? "it seems to have run out of memory" : String(error));
    }
  };
}
