// The ways to start work, each of which ends with a scenario open.

import { call } from "../api.js";
import * as files from "../files.js";
import { stepOf } from "../form/activities.js";
import { split, words } from "../names.js";
import { go } from "../route.js";

/** @import { Activity, Change, Description } from "../types.js" */

/**
 * An example that was changed earlier opens as it was left.
 * @param {string} name
 */
export async function openExample(name) {
  /** @type {[[string, string], ...[string, string][]]} */
  const [[usual, text], ...rulebooks] = await call("example", { name });
  const scenario = files.isOnDisk(usual) ? `${name}_example.toml` : usual;
  for (const [path, contents] of [[scenario, text], ...rulebooks]) {
    const file = files.get(path);
    if (!files.isOnDisk(path) && !(file && files.isEdited(file))) files.create(path, contents, false);
  }
  go({ scenario }, true);
}

/**
 * A new scenario, with a strategy for each activity.
 * @param {string} stem
 * @param {Activity[]} activities
 * @param {Change[]} more
 * @param {string} [file] A rulebook to show beside the answer.
 */
export async function openActivities(stem, activities, more, file) {
  const changes = [
    { path: ["title"], value: words(split(stem).stem) },
    ...more,
    ...activities.map((each) => ({ path: ["strategies", words(each.name), "steps"], value: [stepOf(each)] })),
  ];
  const { text } = await call("edit", { text: "", changes });
  const scenario = `${files.freeStem(stem, [".toml"])}.toml`;
  files.create(scenario, text, false);
  go({ scenario, file, pane: file && "text" }, true);
}

/**
 * With the scenario of the same name if there is one, and otherwise with each of its activities.
 * @param {string} file
 */
export async function openRulebook(file) {
  const { folder, stem, ending } = split(file);
  const scenario = `${folder}${stem}.toml`;
  const partner = await files.load(scenario).catch(() => null);
  if (partner && ['"', "'"].some((quote) => partner.text.includes(`${quote}${stem}.`)))
    return go({ scenario, file, pane: "text" }, true);
  const listing = { path: ["rulebooks"], value: [stem + ending] };
  const { text } = await call("edit", { text: "", changes: [listing] });
  /** @type {Description} */
  const { neighbours } = await call("work", { job: "form", scenario, drafts: { ...files.drafts(), [scenario]: text } });
  const bare = (/** @type {string} */ name) => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const book = neighbours.find(({ name }) => bare(name) === bare(stem));
  return openActivities(folder + stem, book?.activities ?? [], [listing], file);
}

/**
 * @param {string} name
 * @param {{ template: string } | { extends: string } | { brew: string }} source
 */
export async function openNewRulebook(name, source) {
  if ("brew" in source && source.brew.includes("```downtime")) {
    files.create(`${name}.md`, source.brew, true);
    return openRulebook(`${name}.md`);
  }
  /** @type {[[string, string], [string, string]]} */
  const [scenario, rulebook] = await call("work", { job: "start", name, source });
  files.create(...scenario, false);
  files.create(...rulebook, "brew" in source);
  return go({ scenario: scenario[0], file: rulebook[0], pane: "text" }, true);
}
