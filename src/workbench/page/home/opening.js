// The ways to start work, each of which ends with a scenario open.

import { call } from "../api.js";
import { edit } from "../edits.js";
import { byFile } from "../events.js";
import * as files from "../files.js";
import { rulebookIn, stepOf } from "../form/activities.js";
import { written, writtenNames } from "../form/keys.js";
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
  const canUse = (/** @type {string} */ path) =>
    !files.isTaken(path) || (isCopy(path, text) && files.get(path)?.text === text);
  const scenario = `${unused(stem, (each) => !canUse(`${each}.toml`))}.toml`;
  // A scenario with more to it than a few clicks would bring back is the user's own work.
  files.create(scenario, text, { own: more.length > 0 && !file });
  go({ scenario, file, pane: file && paneFor(file) }, true);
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
 * The open scenario, cut down to the first strategy that does an activity and the same again under a house rule.
 * @param {string} action
 * @param {string} file The house rule.
 * @returns {Promise<string | undefined>}
 */
async function withHouseRule(action, file) {
  const { form, formText: text, scenario } = project;
  const model = form?.strategies.find(({ steps }) => steps.some((step) => step.action === action));
  // The new files go at the top of the folder, where a scenario from further down would not find its own.
  if (!form || !model || split(scenario).folder) return undefined;
  const [[book], { stem }] = [action.split("."), split(file)];
  const [before, after] = ["Original", "House rule"].map((name) => ["strategies", name]);
  const strategy = written(["strategies", model.name]);
  const changed = model.steps.flatMap((step, place) => {
    const [own, activity] = step.action.split(".");
    return own === book ? { path: [...after, "steps", place, "do"], value: `${stem}.${activity}` } : [];
  });
  const gone = [["strategies"], ["targets"], ["analyses"], ["notes"], ["rulings", book]];
  const changes = [
    ...gone.map((path) => ({ path, value: null })),
    { path: ["title"], value: words(stem) },
    { path: ["rulebooks"], value: [...writtenNames(["rulebooks"]), file] },
    ...[before, after].map((path) => ({ path, value: strategy })),
    { path: [...after, "yardstick"], value: null },
    ...changed,
  ];
  return (await call("edit", { text, changes })).text;
}

/**
 * @param {string} name
 * @param {{ template: string } | { extends: string } | { brew: string }} source
 */
export async function openNewRulebook(name, source) {
  if ("brew" in source) {
    files.create(`${name}.md`, source.brew, { own: true });
    return openRulebook(`${name}.md`);
  }
  /** @type {[[string, string], [string, string]]} */
  const [scenario, rulebook] = await call("work", { job: "start", name, source });
  if ("extends" in source) scenario[1] = (await withHouseRule(source.extends, rulebook[0])) ?? scenario[1];
  files.create(...scenario, { own: true });
  files.create(...rulebook, { own: true, scenario: scenario[0] });
  return go({ scenario: scenario[0], file: rulebook[0], pane: "text" }, true);
}
