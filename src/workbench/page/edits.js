// The form's changes on their way into the scenario's text, which the server rewrites, and the way to undo them.

import { Unreachable, call } from "./api.js";
import { complain } from "./dialog.js";
import { announce, byFile } from "./events.js";
import * as files from "./files.js";
import { outdate, project, refresh, refreshAfterFormEdit, reportFailure } from "./project.js";
import { thisTab } from "./storage.js";

/** @import { Change } from "./types.js" */

/** @typedef {{ scenario: string, changes: Change[], continues: boolean }} Edit */

/**
 * @typedef {object} Done
 * @property {string} before The scenario's text.
 * @property {string} after
 * @property {{ stands: () => boolean, undo: () => void }} [elsewhere] What an answer in the builder changed besides.
 */

/** Oldest first. These outlast a reload or a stopped server, but belong to one tab so that each is made once. @type {Edit[]} */
let waiting = [];
/** Whether some are waiting for a server that does not answer. */
export let isHeldUp = false;
let sending = Promise.resolve();
/** What has been done to each scenario, oldest first. @type {Map<string, Done[] | undefined>} */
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
  const last = histories.get(scenario)?.at(-1);
  if (continues && last?.after === before) last.after = after;
  else if (after !== before) remember(scenario, { before, after });
  files.write(scenario, after, scenario);
}

/**
 * @param {string} scenario
 * @param {Done} done
 */
export function remember(scenario, done) {
  histories.set(scenario, [...(histories.get(scenario) ?? []), done]);
  announce("undoable");
}

/**
 * Whether nothing but the form's own edits lies between an earlier text of the open scenario and its text now.
 * @param {string | undefined} earlier
 */
export function onlyFormEditsSince(earlier) {
  let text = project.text;
  for (const { before, after, elsewhere } of histories.get(project.scenario)?.toReversed() ?? []) {
    if (text === earlier || text !== after || (elsewhere && before !== after)) break;
    text = before;
  }
  return text === earlier;
}

/** Not once the text has been changed some other way, since that change would go too. */
export function canUndo() {
  if (hasWaiting()) return !isHeldUp;
  const last = histories.get(project.scenario)?.at(-1);
  return last !== undefined && last.after === project.text && (last.elsewhere?.stands() ?? true);
}

export async function undo() {
  const { scenario } = project;
  await flush();
  const last = scenario === project.scenario && canUndo() && histories.get(scenario)?.pop();
  if (!last) return;
  announce("undone");
  last.elsewhere?.undo();
  files.write(scenario, last.before, scenario);
  refresh();
}
