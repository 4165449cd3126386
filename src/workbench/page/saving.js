// Saving the open scenario and its files, without ever losing a change made elsewhere.

import { Refusal, call } from "./api.js";
import { ask } from "./dialog.js";
import { make } from "./dom.js";
import * as files from "./files.js";
import { split } from "./names.js";
import { announce, changed, project, settled } from "./project.js";

/** @import { Opened } from "./types.js" */

let busy = false;

/**
 * @param {string} name
 * @param {string} text
 * @param {string | null} version
 * @returns {Promise<{ version: string } | { disk: Opened | null }>}
 */
const send = (name, text, version) => call("save", { name, text, version });

/**
 * @param {string} path
 * @param {string} text
 */
async function saveNew(path, text) {
  const reply = await send(path, text, null);
  if ("disk" in reply) throw new Refusal([{ message: `\`${path}\` is there already`, help: "choose another name" }]);
  files.adopt(path, { text, version: reply.version });
}

/** @param {string} path */
async function saveOne(path) {
  const file = files.get(path);
  if (!file || !files.isUnsaved(file)) return true;
  const reply = await send(path, file.text, file.version);
  if ("disk" in reply) return resolveClash(path, file.text, reply.disk);
  files.put(path, { text: files.get(path)?.text ?? file.text, base: file.text, version: reply.version });
  return true;
}

/**
 * @param {string} path
 * @param {string} mine
 * @param {Opened | null} disk
 */
function resolveClash(path, mine, disk) {
  if (!disk) {
    const note = make("p", {}, "It has been moved or deleted since you opened it.");
    return ask(`${path} is no longer on disk`, [note], [["Save it again", () => saveNew(path, mine)]]);
  }
  const { folder, stem, ending } = split(path);
  const copy = files.freeStem(`${folder}${stem}_copy`, [ending]) + ending;
  const useDisk = () => {
    files.adopt(path, disk);
    changed(0);
  };
  const note = make(
    "p",
    {},
    `Nothing has been overwritten. You can keep your text as ${copy}, and go on from the disk's.`,
  );
  return ask(
    `${path} has changed on disk`,
    [note],
    [
      ["Save mine as a copy", () => saveNew(copy, mine).then(useDisk)],
      ["Discard mine", useDisk],
    ],
  );
}

/** @param {(path: string) => void} renamed */
function saveScenarioAs(renamed) {
  const old = project.scenario;
  const { folder, stem } = split(old);
  const name = make("input", { value: `${stem}.toml`, spellcheck: false });
  const note = make("p", { className: "hint" }, "The command line runs this file to the same numbers.");
  const save = async () => {
    const path = `${folder}${split(name.value.trim().replace(/(\.toml)?$/i, ".toml")).stem}.toml`;
    await saveNew(path, files.get(old)?.text ?? "");
    if (path === old) return;
    files.put(old, null);
    renamed(path);
  };
  return ask("Save the scenario", [make("label", {}, "File name", name), note], [["Save", save]]);
}

/** @param {(path: string) => void} renamed Told if the scenario gets another name. */
export async function saveAll(renamed) {
  if (busy) return;
  busy = true;
  try {
    await settled();
    const { scenario, files: read } = project;
    if (!(await (files.get(scenario)?.version ? saveOne(scenario) : saveScenarioAs(renamed)))) return;
    for (const path of read) if (!(await saveOne(path))) return;
  } finally {
    busy = false;
    announce("filed");
  }
}
