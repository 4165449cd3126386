// The worker that makes a PDF or a PNG.

import instantiate, { pdf, png } from "./press.js";
import { serve } from "./worker.js";

serve(instantiate, ({ route, json }) => {
  try {
    return { reply: route === "pdf" ? pdf(json) : png(json) };
  } catch (reason) {
    if (typeof reason !== "string") throw reason;
    return { problems: [{ message: `the file cannot be made: ${reason}` }] };
  }
});
