// The opening page: questions to click, and the user's own files.

import { guarded } from "../dialog.js";
import { button, fill, make, part } from "../dom.js";
import { on } from "../events.js";
import { activityPicker } from "../form/activities.js";
import { inBrowser } from "../host.js";
import { go } from "../route.js";
import { completeScenario, openActivities, openExample } from "./opening.js";
import { startOwnFiles } from "./own-files.js";
import { askForOwnRules } from "./own-rules.js";

/** @import { Welcome } from "../types.js" */

/** @type {{ title: string, about: string, example?: string, command?: string }[]} */
const QUESTIONS = [
  { title: "Does fishing pay?", about: "Rods, baits and waters, against an honest job.", example: "fishing" },
  {
    title: "Is arcane crafting too slow?",
    about: "What a wizard makes in a campaign, under each system.",
    example: "arcane_crafting",
  },
  { title: "Compare the systems", about: "Incomes, items and training, side by side.", command: "compare" },
  { title: "Test my own rules", about: "Paste your document and answer a few questions. No code is needed." },
];

/** @param {Welcome} welcome */
export function startHome(welcome) {
  const cards = QUESTIONS.map(({ title, about, example, command }) => {
    const onclick = guarded(() =>
      example ? openExample(example) : command ? go({ ask: command }, true) : askForOwnRules(),
    );
    return make("button", { className: "card", onclick }, make("strong", {}, title), make("span", {}, about));
  });
  fill(part("questions"), ...cards);

  const { chosen, fields, about } = activityPicker(welcome.library.rulebooks);
  const tryIt = button(
    "Try it",
    guarded(() => openActivities(chosen().name, [chosen()], [])),
    { className: "primary" },
  );
  fill(part("any-activity"), ...fields, tryIt, about);

  fill(part("privacy"), `Nothing that you type or open here leaves ${inBrowser ? "your browser" : "this computer"}.`);
  startOwnFiles(welcome.folder);
  on("described", completeScenario);

  const others = welcome.examples.filter(({ name }) => !QUESTIONS.some(({ example }) => example === name));
  const link = (/** @type {Welcome["examples"][0]} */ { name, title }) =>
    make(
      "li",
      {},
      button(
        title ?? name,
        guarded(() => openExample(name)),
        { className: "link" },
      ),
    );
  fill(part("examples"), ...others.map(link));
}
