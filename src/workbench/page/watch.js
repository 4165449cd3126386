// Notices what happens outside the page: a file saved by another program, or a server that has come back.

import { flush } from "./edits.js";
import * as files from "./files.js";
import { onReturn, post } from "./host.js";
import { hasErrors, project, refresh } from "./project.js";

const EVERY_MS = 3000;

async function look() {
  if (project.offline) {
    await post("token", {});
    project.offline = false;
    refresh();
  }
  await flush();
  await Promise.all(project.files.map(files.reread));
}

/** A failure here changes nothing that the page shows, and the next look may do better. */
const tryLooking = () => look().catch(() => {});

async function keepLooking() {
  if (!document.hidden) await tryLooking();
  setTimeout(keepLooking, EVERY_MS);
}

export function startWatching() {
  files.followOtherTabs();
  onReturn(tryLooking);
  setTimeout(keepLooking, EVERY_MS);
  addEventListener("focus", () => {
    tryLooking();
    // The cure for an error may be a file that was not there before.
    if (hasErrors()) refresh();
  });
}
