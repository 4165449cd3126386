// The opening page: questions to click, and the folder's own files.

import { complain } from "../dialog.js";
import { button, fill, make, part } from "../dom.js";
import * as files from "../files.js";
import { activityPicker } from "../form/activities.js";
import { go } from "../route.js";
import { openActivities, openExample, openRulebook } from "./opening.js";
import { askForOwnRules } from "./own-rules.js";

/** @import { Welcome } from "../types.js" */

/** @type {{ title: string, about: string, example?: string, ask?: string }[]} */
const QUESTIONS = [
  { title: "Does fishing pay?", about: "Rods, baits and waters, against an honest job.", example: "fishing" },
  {
    title: "Is arcane crafting too slow?",
    about: "An item of each rarity, research included.",
    example: "arcane_crafting",
  },
  { title: "Compare the systems", about: "Incomes, items and training, side by side.", ask: "compare" },
  { title: "Test my own rules", about: "Paste a brew, or start from a template." },
];

/** @param {() => unknown} act */
const guarded = (act) => () => Promise.resolve().then(act).catch(complain);

/** @param {Welcome} welcome */
function ownFiles(welcome) {
  const edited = files.edited();
  const paths = [...new Set([...edited, ...welcome.files.map(({ path }) => path)])];
  return paths
    .filter((path) => !/\.json$/i.test(path))
    .map((path) => {
      const open = () => (/\.toml$/i.test(path) ? go({ scenario: path }, true) : openRulebook(path));
      const mark = edited.includes(path) && make("span", { className: "badge" }, "Not saved");
      return make("li", {}, button(path, guarded(open), { className: "link" }), mark);
    });
}

/** @param {Welcome} welcome */
export function showHome(welcome) {
  const cards = QUESTIONS.map(({ title, about, example, ask }) => {
    const onclick = guarded(() => (example ? openExample(example) : ask ? go({ ask }, true) : askForOwnRules()));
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

  const own = ownFiles(welcome);
  const where = own.length > 0 ? `In ${welcome.folder}.` : `What you save goes in ${welcome.folder}.`;
  fill(part("folder"), `${where} You can drop a brew, a scenario or a Foundry character anywhere on this page.`);
  fill(part("own-files"), ...own);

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
