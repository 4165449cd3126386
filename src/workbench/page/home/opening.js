// The ways to start work, each of which ends with a scenario open.

import { call } from "../api.js";
import { edit } from "../edits.js";
import { byFile } from "../events.js";
import * as files from "../files.js";
import { rulebookIn, stepOf } from "../form/activities.js";
import { mentions, split, unused, words } from "../names.js";
import { project } from "../project.js";
import { go } from "../route.js";

/** @import { Activity, Change, Description } from "../types.js" */

/** @type {Map<string, boolean | undefined>} */
const completed = byFile();

/**
 * Whether an unsaved file at this path began as this very text, whatever has been done to it since.
 * @param {string} path
 * @param {string} text
 */
const isCopy = (path, text) => files.get(path)?.version === null && files.get(path)?.base === text;

/**
 * An example that was changed earlier opens as it was left. Another file of the same name is never taken for it.
 * @param {string} name
 */
export async function openExample(name) {
  /** @type {[[string, string], ...[string, string][]]} */
  const [[, text], ...rulebooks] = await call("example", { name });
  const clashes = (/** @type {string} */ path, /** @type {string} */ text) =>
    files.isTaken(path) && !isCopy(path, text);
  // The scenario names its rulebooks, so if one of their names is taken they must all move to a folder.
  const clashesIn = (/** @type {string} */ folder) => rulebooks.some(([path, text]) => clashes(folder + path, text));
  const folder = clashesIn("") ? `${unused("example", (each) => clashesIn(`${each}/`))}/` : "";
  const scenario = `${unused(folder + name, (stem) => clashes(`${stem}.toml`, text))}.toml`;
  for (const [path, contents] of [[scenario, text], ...rulebooks.map(([path, text]) => [folder + path, text])]) {
    if (!files.get(path)) files.create(path, contents, { scenario });
  }
  go({ scenario }, true);
}

/** @param {string} file A document with no rules in it yet goes to the builder. */
const paneFor = (file) => (files.get(file)?.text.includes("```downtime") ? "text" : "build");

/** @param {Activity} activity */
const strategyFor = (activity) => ({ path: ["strategies", words(activity.name), "steps"], value: [stepOf(activity)] });

/**
 * Opens a scenario under a free name, unless an untouched copy has one like it already.
 * @param {string} stem
 * @param {string} text
 * @param {{ own?: boolean, file?: string }} [how] `file` is a rulebook to show beside the answer.
 */
export function openScenario(stem, text, { own = false, file } = {}) {
  const canUse = (/** @type {string} */ path) =>
    !files.isTaken(path) || (isCopy(path, text) && files.get(path)?.text === text);
  const scenario = `${unused(stem, (each) => !canUse(`${each}.toml`))}.toml`;
  files.create(scenario, text, { own });
  go({ scenario, file, pane: file && paneFor(file) }, true);
}

/**
 * A new scenario, with a strategy for each activity.
 * @param {string} stem
 * @param {Activity[]} activities
 * @param {Change[]} more
 * @param {string} [file] A rulebook to show beside the answer.
 */
export async function openActivities(stem, activities, more, file) {
  const changes = [{ path: ["title"], value: words(split(stem).stem) }, ...more, ...activities.map(strategyFor)];
  let { text } = await call("edit", { text: "", changes });
  if (!file && more.length === 0) {
    const drafts = { [`${stem}.toml`]: text };
    const granted = await call("work", { job: "needs", scenario: `${stem}.toml`, drafts });
    ({ text } = await call("edit", { text, changes: granted }));
  }
  // A scenario with more to it than a few clicks would bring back is the user's own work.
  openScenario(stem, text, { own: more.length > 0 && !file, file });
}

/**
 * With the scenario of the same name if there is one, and otherwise with each of its activities.
 * @param {string} file
 */
export async function openRulebook(file) {
  const { folder, stem, ending } = split(file);
  const scenario = `${folder}${stem}.toml`;
  await files.load(file);
  const partner = await files.load(scenario).catch(() => null);
  if (partner && mentions(scenario, partner.text, file)) return go({ scenario, file, pane: paneFor(file) }, true);
  const listing = { path: ["rulebooks"], value: [stem + ending] };
  const { text } = await call("edit", { text: "", changes: [listing] });
  /** @type {Description} */
  const { neighbours } = await call("work", { job: "form", scenario, drafts: { ...files.drafts(), [scenario]: text } });
  return openActivities(folder + stem, rulebookIn(file, neighbours)?.activities ?? [], [listing], file);
}

/** A scenario that was made for a rulebook with errors, or with no rules, has no strategies. It gets them when it can. */
export function completeScenario() {
  if (!project.unbuilt) return;
  const activities = project.files.slice(1).flatMap((file) => rulebookIn(file, project.neighbours)?.activities ?? []);
  // Undo brings back the empty scenario, and should not set this off again.
  if (activities.length === 0 || completed.get(project.scenario)) return;
  completed.set(project.scenario, true);
  edit(activities.map(strategyFor));
}

/**
 * @param {string} name
 * @param {{ template: string } | { extends: string } | { found: object } | { brew: string }} source
 */
export async function openNewRulebook(name, source) {
  if ("brew" in source) {
    files.create(`${name}.md`, source.brew, { own: true });
    return openRulebook(`${name}.md`);
  }
  // A house rule goes beside the open scenario, whose other files it needs.
  const folder = "template" in source ? "" : split(project.scenario).folder;
  const job = { job: "start", name: files.freeStem(folder + name, [".md", ".toml"]), source };
  /** @type {[[string, string], [string, string]]} */
  const [scenario, rulebook] = await call("work", { ...job, scenario: project.scenario, drafts: files.drafts() });
  files.create(...scenario, { own: true });
  files.create(...rulebook, { own: true, scenario: scenario[0] });
  return go({ scenario: scenario[0], file: rulebook[0], pane: "text" }, true);
}
