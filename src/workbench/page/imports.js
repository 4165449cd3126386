// Files that are picked, dropped or pasted: a brew, a scenario, a Foundry character or a shared project.

import { Refusal } from "./api.js";
import { complain, isAsking } from "./dialog.js";
import { make } from "./dom.js";
import * as files from "./files.js";
import { askForOwnRules } from "./home/own-rules.js";
import { openActivities } from "./home/opening.js";
import { askForActivity } from "./form/activities.js";
import { change, freeName } from "./form/changes.js";
import { mentions, split } from "./names.js";
import { markdownOf, richText } from "./paste.js";
import { project, refresh } from "./project.js";
import { go, isHome, route } from "./route.js";
import { isLink } from "./share/link.js";
import { openLink } from "./share/receiving.js";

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
  const take = {
    ".json": takeCharacter,
    ".toml": takeScenario,
    ".downtime": takeLink,
    ".md": takeBrew,
    ".markdown": takeBrew,
    ".txt": takeBrew,
    ".html": takePage,
    ".htm": takePage,
  }[ending.toLowerCase()];
  const help = "drop a .md or .html brew, a .toml scenario or a .json character from Foundry";
  if (!take) throw new Refusal([{ message: `\`${file.name}\` cannot be used here`, help }]);
  const [text, { scenario }] = [(await file.text()).replaceAll("\r\n", "\n"), route()];
  const beside = split(scenario).folder + file.name;
  const isAwaited = mentions(scenario, files.get(scenario)?.text ?? "", beside) && !files.isTaken(beside);
  if (!isAwaited) return void (await take(stem, text));
  files.create(beside, text, { own: true, scenario });
  refresh();
}

/** @typedef {(stem: string, text: string) => unknown} Taker */

/** @type {Taker} */
const takeLink = (_, link) => openLink(link);

/** A chat program turns a long message into a text file. @type {Taker} */
const takeBrew = (name, brew) => (isLink(brew) ? openLink(brew) : askForOwnRules({ name, brew }));

/** @type {Taker} */
const takePage = (name, html) => takeBrew(name, markdownOf(html));

/** @type {Taker} */
function takeScenario(stem, text) {
  const scenario = `${files.freeStem(stem, [".toml"])}.toml`;
  files.create(scenario, text, { own: true });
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
  if (!text.includes('"abilities"')) {
    throw new Refusal([
      { message: `\`${stem}.json\` is not a character`, help: "export one from Foundry's Actors tab" },
    ]);
  }
  const path = `${files.freeStem(split(route().scenario).folder + stem, [".json"])}.json`;
  const value = { foundry: `${split(path).stem}.json` };
  const keep = () => files.create(path, text, { own: true, scenario: project.scenario });
  const name = actorName(text) || stem;
  if (!route().scenario) {
    return askForActivity(`What will ${name} do?`, project.library.rulebooks, undefined, (activity) => {
      keep();
      return openActivities(activity.name, [activity], [{ path: ["characters", name], value }]);
    });
  }
  keep();
  return change(["characters", freeName("characters", name)], value);
}

/** @param {File[]} dropped A scenario is taken first, since the others may be the files that it names. */
async function takeEach(dropped) {
  const rank = (/** @type {File} */ file) => Number(!/\.toml$/i.test(file.name));
  for (const file of dropped.toSorted((one, other) => rank(one) - rank(other))) await takeFile(file).catch(complain);
}

export function acceptDrops() {
  // These run first, since the editor would paste a dropped file's text into whatever it shows.
  const intercept = (/** @type {DragEvent} */ event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.type === "drop") takeEach([...event.dataTransfer.files]);
  };
  addEventListener("dragover", intercept, true);
  addEventListener("drop", intercept, true);
}

/** Whatever is pasted on the opening page is taken for a brew, unless it is a link from Share. */
export function acceptPastes() {
  addEventListener("paste", (event) => {
    if (!isHome() || isAsking()) return;
    const brew = richText(event) ?? event.clipboardData?.getData("text/plain").replaceAll("\r\n", "\n");
    if (!brew?.trim()) return;
    event.preventDefault();
    if (isLink(brew)) openLink(brew).catch(complain);
    else askForOwnRules({ brew });
  });
}
