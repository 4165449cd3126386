// Asks the server again after each answer, and writes the rules into the document once all is settled.

import { Unreachable, call } from "../api.js";
import { part } from "../dom.js";
import { flush, remember } from "../edits.js";
import { announce, on } from "../events.js";
import * as files from "../files.js";
import { outdate, project, refreshAfterFormEdit, reportFailure } from "../project.js";
import { show, startPane, turnPage } from "./pane.js";
import * as pending from "./pending.js";
import { isBuilding, preview, subject } from "./subject.js";

/** @import { Answers, Reply } from "./types.js" */

let asking = new AbortController();
/** What was last asked about: the section, and the texts as they then stood. */
let [topic, basis] = ["", ""];
/** All the answers on the page, which for a block of rules come from the block itself. @type {Answers | null} */
let shown = null;
/** Whether the answer has been marked as out of date, and so must be asked for again. */
let isOwed = false;
/** The section's pending answers from before the one that is on its way, if one is. @type {{ answers?: Answers } | null} */
let earlier = null;

const texts = () => JSON.stringify([project.text, files.get(subject().file)?.text]);

async function ask() {
  asking.abort();
  const { signal } = (asking = new AbortController());
  const [about, { scenario }] = [subject(), project];
  try {
    basis = texts();
    await Promise.all([flush(), files.get(about.file) ?? files.load(about.file)]);
    signal.throwIfAborted();
    basis = texts();
    const job = { job: "build", scenario, ...about, answers: pending.read(about) ?? {}, drafts: files.drafts() };
    /** @type {Reply} */
    const reply = await call("work", job, signal);
    await flush();
    signal.throwIfAborted();
    // What was changed meanwhile must not be overwritten.
    if (basis !== texts()) return ask();
    take(reply);
  } catch (error) {
    if (signal.aborted) return;
    // It is asked again once the server is back.
    if (error instanceof Unreachable) basis = "";
    else preview.strategy = "";
    reportFailure(error);
  }
}

/**
 * Lets Undo take back an answer, with all that is written for it until the result is called.
 * @param {Answers | undefined} answers Those that were pending before it.
 */
function record(answers) {
  const [about, { scenario, text: before = "" }] = [subject(), project];
  const document = () => files.get(about.file)?.text ?? "";
  const old = document();
  const undo = () => {
    pending.write(about, answers);
    files.write(about.file, old, scenario);
    basis = "";
  };
  return () => {
    const written = document();
    const stands = () => document() === written;
    remember(scenario, { before, after: project.text ?? "", elsewhere: { stands, undo } });
  };
}

/** @param {Reply} reply */
function take(reply) {
  const { form, built } = reply;
  const finishRecording = earlier && record(earlier.answers);
  [shown, earlier] = [form?.answers ?? null, null];
  if (pending.read(subject())) pending.write(subject(), built ? undefined : form?.answers);
  for (const [path, text] of Object.entries(built?.texts ?? {})) {
    if (text !== files.get(path)?.text) files.write(path, text, project.scenario);
  }
  finishRecording?.();
  preview.strategy = built ? (built.trial?.strategy ?? preview.strategy) : "";
  if (isOwed || basis !== texts()) refreshAfterFormEdit();
  else announce("built");
  isOwed = false;
  show(reply);
}

/** @param {Answers} answers */
function answer(answers) {
  // The cards of the last section stay until those of the next have come.
  if (!shown) return;
  earlier ??= { answers: pending.read(subject()) };
  pending.write(subject(), { ...(pending.read(subject()) ?? shown), ...answers });
  if (preview.strategy) {
    isOwed = true;
    outdate();
  }
  ask();
}

/** @param {boolean} mayAsk */
function follow(mayAsk) {
  const wanted = isBuilding() && subject().file ? JSON.stringify([project.scenario, subject()]) : "";
  if (wanted !== topic) {
    asking.abort();
    [topic, basis, shown, earlier] = [wanted, "", null, null];
    Object.assign(preview, { strategy: "", attempt: 1 });
    turnPage(wanted !== "");
    if (isOwed) refreshAfterFormEdit();
    if (wanted) ask();
  } else if (wanted && mayAsk && basis !== texts()) ask();
}

export function startBuilder() {
  startPane(answer);
  on("routed", () => follow(true));
  on("described", () => follow(!project.offline));
  part("another").onclick = () => {
    preview.attempt += 1;
    announce("built");
  };
}
