// Files that are picked or dropped: a brew, a scenario or a Foundry character.

import { Refusal } from "./api.js";
import { complain } from "./dialog.js";
import { make } from "./dom.js";
import * as files from "./files.js";
import { askForOwnRules } from "./home/own-rules.js";
import { openActivities } from "./home/opening.js";
import { askForActivity } from "./form/activities.js";
import { same, split, unused } from "./names.js";
import { edit, project } from "./project.js";
import { go, route } from "./route.js";

/**
 * @param {string} accept
 * @param {(file: File) => Promise<unknown>} take
 */
export function pickFile(accept, take) {
  const input = make("input", { type: "file", accept });
  input.onchange = () => input.files?.[0] && take(input.files[0]).catch(complain);
  input.click();
}

/** @param {File} file */
export async function takeFile(file) {
  const { stem, ending } = split(file.name);
  const take = { ".json": takeCharacter, ".toml": takeScenario, ".md": takeBrew, ".txt": takeBrew }[
    ending.toLowerCase()
  ];
  const help = "drop a .md brew, a .toml scenario or a .json character from Foundry";
  if (!take) throw new Refusal([{ message: `\`${file.name}\` cannot be used here`, help }]);
  await take(stem, (await file.text()).replaceAll("\r\n", "\n"));
}

/** @typedef {(stem: string, text: string) => unknown} Taker */

/** @type {Taker} */
const takeBrew = (name, brew) => askForOwnRules({ name, brew });

/** @type {Taker} */
function takeScenario(stem, text) {
  const scenario = `${files.freeStem(stem, [".toml"])}.toml`;
  files.create(scenario, text, true);
  return go({ scenario }, true);
}

/** @param {string} text */
function actorName(text) {
  try {
    return String(JSON.parse(text).name ?? "");
  } catch {
    // The server says what is wrong with the file, and where.
    return "";
  }
}

/** @type {Taker} */
function takeCharacter(stem, text) {
  const path = `${files.freeStem(split(route().scenario).folder + stem, [".json"])}.json`;
  const keep = (/** @type {string} */ name) => {
    files.create(path, text, true);
    return { path: ["characters", name], value: { foundry: `${split(path).stem}.json` } };
  };
  const name = actorName(text) || stem;
  if (!route().scenario) {
    return askForActivity(`What will ${name} do?`, project.library.rulebooks, undefined, (activity) =>
      openActivities(activity.name, [activity], [keep(name)]),
    );
  }
  const isTaken = (/** @type {string} */ wanted) =>
    Boolean(project.form?.characters.some((other) => same(other.name, wanted)));
  return edit([keep(unused(name, isTaken, " "))]);
}

export function acceptDrops() {
  // These run first, since the editor would paste a dropped file's text into whatever it shows.
  const intercept = (/** @type {DragEvent} */ event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    const file = event.type === "drop" && event.dataTransfer.files[0];
    if (file) takeFile(file).catch(complain);
  };
  addEventListener("dragover", intercept, true);
  addEventListener("drop", intercept, true);
}
