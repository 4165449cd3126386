// The worker for the page's calls and jobs.

import * as shelf from "./shelf.js";
import instantiate, { call, work } from "./workbench.js";
import { serve } from "./worker.js";

/** @import { Answer, Request } from "./worker.js" */

/**
 * @param {Request} request
 * @returns {Answer}
 */
function answer({ route, json }) {
  if (route === "delete") {
    shelf.remove(JSON.parse(json).name);
    return { reply: "null" };
  }
  try {
    return { reply: route === "work" ? work(json) : call(`{"${route}":${json}}`) };
  } catch (refusal) {
    if (typeof refusal !== "string") throw refusal;
    return JSON.parse(refusal);
  }
}

serve(instantiate, async (request) => {
  if (request.route === "save" || request.route === "delete") return shelf.change(() => answer(request));
  await shelf.look();
  return answer(request);
});
