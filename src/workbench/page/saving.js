// Saving the open scenario and its files, without ever losing a change made elsewhere.

import { Refusal, call, problemsOf } from "./api.js";
import { complain, showDialog } from "./dialog.js";
import { make } from "./dom.js";
import { flush } from "./edits.js";
import * as files from "./files.js";
import { inBrowser } from "./host.js";
import { split } from "./names.js";
import { project } from "./project.js";

/** @import { Opened, Problem } from "./types.js" */

let saving = Promise.resolve();

/**
 * @param {string} name
 * @param {string} text
 * @param {string | null} version
 * @returns {Promise<{ version: string } | { disk: Opened | null }>}
 */
const send = (name, text, version) => call("save", { name, text, version });

/** @param {string} path */
const nameInUse = (path) => new Refusal([{ message: `\`${path}\` is there already`, help: "choose another name" }]);

/**
 * @param {string} path
 * @param {string} text
 */
async function saveNew(path, text) {
  const reply = await send(path, text, null);
  if ("disk" in reply) throw nameInUse(path);
  return { text, version: reply.version };
}

/** @param {string} path */
async function saveOne(path) {
  const file = files.get(path);
  if (!file || !files.isUnsaved(file)) return;
  const reply = await send(path, file.text, file.version);
  if (!("disk" in reply)) files.markSaved(path, { text: file.text, version: reply.version });
  else if (reply.disk?.text === file.text) files.markSaved(path, reply.disk);
  else await resolveClash(path, reply.disk);
}

/**
 * @param {string} path
 * @param {Opened | null} disk
 */
function resolveClash(path, disk) {
  const saveMineAs = async (/** @type {string} */ name) =>
    files.markSaved(name, await saveNew(name, files.get(path)?.text ?? ""));
  if (!disk) {
    const note = make("p", {}, "It has been moved or deleted since you opened it.");
    return showDialog(`${path} is no longer there`, [note], [["Save it again", () => saveMineAs(path)]]);
  }
  const { folder, stem, ending } = split(path);
  const copy = files.freeStem(`${folder}${stem}_copy`, [ending]) + ending;
  const useDisk = () => files.adopt(path, disk);
  const note = `Nothing has been overwritten. You can keep your text as ${copy}, and go on from the saved one.`;
  return showDialog(
    `${path} has been changed elsewhere`,
    [make("p", {}, note)],
    [
      ["Save mine as a copy", () => saveMineAs(copy).then(useDisk)],
      ["Discard mine", useDisk],
    ],
  );
}

/** @param {string} old A scenario that has never been saved. */
function askForName(old) {
  const { folder, stem } = split(old);
  const name = make("input", { value: `${stem}.toml`, spellcheck: false });
  const hint = inBrowser
    ? "It is kept in this browser. Download gives you a copy to keep or to send."
    : "The command line runs this file to the same numbers.";
  const note = make("p", { className: "hint" }, hint);
  const save = async () => {
    const path = `${folder}${split(name.value.trim().replace(/(\.toml)?$/i, ".toml")).stem}.toml`;
    if (path !== old && files.isUnsavedWork(files.get(path))) throw nameInUse(path);
    const saved = await saveNew(path, files.get(old)?.text ?? "");
    if (path === old) return files.markSaved(path, saved);
    files.adopt(path, saved);
    files.remove(old, path);
  };
  return showDialog("Save the scenario", [make("label", {}, "File name", name), note], [["Save", save]]);
}

/**
 * A file that cannot be saved does not hold back the others.
 * @param {string[]} paths The scenario first.
 */
async function saveEach([scenario, ...others]) {
  await flush();
  const isNew = files.get(scenario)?.version === null;
  if (isNew && !(await askForName(scenario))) return;
  /** @type {Map<string, Problem>} */
  const problems = new Map();
  for (const path of isNew ? others : [scenario, ...others]) {
    await saveOne(path).catch((error) => problemsOf(error).forEach((each) => problems.set(each.message, each)));
  }
  if (problems.size > 0) await complain(new Refusal([...problems.values()]));
}

export function saveAll() {
  const paths = project.files;
  saving = saving.then(() => saveEach(paths));
}
