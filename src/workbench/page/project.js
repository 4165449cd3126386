// The scenario that is open, and the changes that the form makes to its text.

import { call, problemsOf } from "./api.js";
import * as files from "./files.js";

/** @import { Change, Description, Form, Problem, Rulebook } from "./types.js" */

/**
 * - `changed`: some file's text has changed.
 * - `described`: the controls, the files or the problems have.
 * - `filed`: a file has been saved.
 * @typedef {"changed" | "described" | "filed"} Happening
 */

const events = new EventTarget();
/** Long enough for a drag or a word to end, so that the form is not rebuilt in the middle of one. */
const SETTLE_MS = 250;

export const project = {
  scenario: "",
  /** The last one without errors, so that a bad value can be put right where it was typed. @type {Form | null} */
  form: null,
  /** @type {Problem[]} */
  problems: [],
  /** The files that the scenario reads, itself first. @type {string[]} */
  files: [],
  /** @type {Rulebook[]} */
  neighbours: [],
  /** @type {{ rulebooks: Rulebook[], classes: string[] }} */
  library: { rulebooks: [], classes: [] },
  /** The scenario's text before each change in the form. @type {string[]} */
  history: [],
};

let describing = new AbortController();
let timer = 0;
let editing = Promise.resolve();
/** @type {Change[]} */
let waiting = [];

/**
 * @param {Happening} happening
 * @param {() => unknown} listener
 */
export const on = (happening, listener) => events.addEventListener(happening, () => listener());

/** @param {Happening} happening */
export const announce = (happening) => events.dispatchEvent(new Event(happening));

/** @param {string} scenario */
export async function open(scenario) {
  await files.load(scenario);
  reset(scenario);
  changed(0);
}

export const close = () => reset("");

/** @param {string} scenario */
function reset(scenario) {
  describing.abort();
  clearTimeout(timer);
  const read = scenario ? [scenario] : [];
  Object.assign(project, { scenario, form: null, problems: [], files: read, neighbours: [], history: [] });
  announce("described");
}

/** Call this after any change to a file's text. */
export function changed(wait = SETTLE_MS) {
  describing.abort();
  clearTimeout(timer);
  timer = setTimeout(describe, wait);
  announce("changed");
}

async function describe() {
  const { signal } = (describing = new AbortController());
  try {
    /** @type {Description} */
    const found = await call("work", { job: "form", scenario: project.scenario, drafts: files.drafts() }, signal);
    const read = [...new Set([project.scenario, ...found.files])];
    Object.assign(project, { ...found, form: found.form ?? project.form, files: read });
  } catch (error) {
    if (signal.aborted) return;
    project.problems = problemsOf(error);
  }
  announce("described");
}

/**
 * Changes go to the server in order, and those that arrive meanwhile go together.
 * @param {Change[]} changes
 * @param {boolean} [continues] Whether this is more of the same drag, which one Undo takes back.
 */
export function edit(changes, continues = false) {
  const { scenario } = project;
  describing.abort();
  clearTimeout(timer);
  waiting.push(...changes);
  editing = editing.then(async () => {
    const [batch, before] = [waiting, files.get(scenario)?.text ?? ""];
    waiting = [];
    if (batch.length === 0) return;
    try {
      files.write(scenario, (await call("edit", { text: before, changes: batch })).text);
      if (!continues) project.history.push(before);
      changed();
    } catch (error) {
      project.problems = problemsOf(error);
      announce("described");
    }
  });
  return editing;
}

/** Waits for the changes that are on their way. */
export const settled = () => editing;

export function undo() {
  const text = project.history.pop();
  if (text === undefined) return;
  files.write(project.scenario, text);
  changed(0);
}
