// The form's changes on their way into the scenario's text, which the server rewrites, and the way to undo them.

import { Unreachable, call } from "./api.js";
import { complain } from "./dialog.js";
import { announce, byFile } from "./events.js";
import * as files from "./files.js";
import { outdate, project, refresh, refreshAfterFormEdit, reportFailure } from "./project.js";
import { thisTab } from "./storage.js";

/** @import { Change } from "./types.js" */

/** @typedef {{ scenario: string, changes: Change[], continues: boolean }} Edit */

/** Oldest first. These outlast a reload or a stopped server, but belong to one tab so that each is made once. @type {Edit[]} */
let waiting = [];
/** Whether some are waiting for a server that does not answer. */
export let isHeldUp = false;
let sending = Promise.resolve();
/** Each scenario's text around each of its edits. @type {Map<string, { before: string, after: string }[] | undefined>} */
const histories = byFile();

/** @param {Edit[]} edits */
function setWaiting(edits) {
  waiting = edits;
  thisTab.write("edits", edits);
}

export function resumeEdits() {
  waiting = thisTab.read("edits") ?? [];
  return flush();
}

export const hasWaiting = () => waiting.some(({ scenario }) => scenario === project.scenario);

/**
 * @param {Change[]} changes
 * @param {boolean} [continues] Whether this is more of the same drag, which one Undo takes back.
 */
export function edit(changes, continues = false) {
  setWaiting([...waiting, { scenario: project.scenario, changes, continues }]);
  outdate();
  return flush();
}

/** Settles once every edit is in the text, or the server has failed to answer. */
export const flush = () => (sending = sending.then(sendAll));

async function sendAll() {
  while (waiting.length > 0) {
    // The steps of a drag go together.
    const next = waiting.findIndex(({ continues }, place) => place > 0 && !continues);
    const batch = waiting.slice(0, next < 0 ? undefined : next);
    try {
      await send(batch);
      isHeldUp = false;
    } catch (error) {
      isHeldUp = error instanceof Unreachable;
      if (isHeldUp) return reportFailure(error);
      complain(error);
    }
    setWaiting(waiting.slice(batch.length));
    refreshAfterFormEdit();
  }
}

/** @param {Edit[]} batch */
async function send(batch) {
  const [{ scenario, continues }, changes] = [batch[0], batch.flatMap((each) => each.changes)];
  const before = (files.get(scenario) ?? (await files.load(scenario))).text;
  const { text: after } = await call("edit", { text: before, changes });
  // What was typed meanwhile must not be overwritten.
  if (files.get(scenario)?.text !== before) return send(batch);
  const history = histories.get(scenario) ?? [];
  const last = history.at(-1);
  if (continues && last?.after === before) last.after = after;
  else if (after !== before) histories.set(scenario, [...history, { before, after }]);
  files.write(scenario, after, scenario);
}

/**
 * Whether nothing but the form's own edits lies between an earlier text of the open scenario and its text now.
 * @param {string | undefined} earlier
 */
export function onlyFormEditsSince(earlier) {
  let text = project.text;
  for (const { before, after } of histories.get(project.scenario)?.toReversed() ?? []) {
    if (text === earlier || text !== after) break;
    text = before;
  }
  return text === earlier;
}

/** Not once the text has been changed some other way, since that change would go too. */
export function canUndo() {
  if (hasWaiting()) return !isHeldUp;
  const last = histories.get(project.scenario)?.at(-1);
  return last !== undefined && last.after === project.text;
}

export async function undo() {
  const { scenario } = project;
  await flush();
  const last = scenario === project.scenario && canUndo() && histories.get(scenario)?.pop();
  if (!last) return;
  announce("undone");
  files.write(scenario, last.before, scenario);
  refresh();
}
