// Keeps one state of the scenario, to be shown beside the next.

import * as files from "../files.js";
import { project } from "../project.js";

/** The text of every file that the scenario read when it was pinned. @type {Record<string, string> | null} */
let pinned = null;

export const isPinned = () => Boolean(pinned?.[project.scenario]);

export async function togglePin() {
  const texts = () => Promise.all(project.files.map(async (path) => [path, (await files.load(path)).text]));
  pinned = isPinned() ? null : Object.fromEntries(await texts());
}

/** The pinned state, once something has changed from it. */
export function before() {
  const differs = Object.entries(pinned ?? {}).some(([path, text]) => files.get(path)?.text !== text);
  return isPinned() && differs ? pinned : null;
}
