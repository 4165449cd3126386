// The form: rebuilt from the scenario whenever that changes, without disturbing the user's hand.

import { ignoreDoubleClicks, make, part } from "../dom.js";
import { hasWaiting, onlyFormEditsSince } from "../edits.js";
import { on } from "../events.js";
import { watchHand } from "../hand.js";
import { words } from "../names.js";
import { hasErrors, project } from "../project.js";
import { length } from "./campaign.js";
import { forgetChanges, hasChanged, removedItems } from "./changes.js";
import { characters } from "./characters.js";
import { activeBox, rebuild } from "./controls.js";
import { entries } from "./entries.js";
import { bound, optional } from "./keys.js";
import { strategies } from "./strategies.js";
import { targets } from "./targets.js";

/** @import { Child } from "../dom.js" */
/** @import { Form } from "../types.js" */

/** What the controls on the page were built from. */
let shown = { scenario: "", form: "", text: project.formText };
let isPressing = () => false;

/**
 * @param {string} title
 * @param {Child[]} contents
 */
const section = (title, contents) => make("section", {}, make("h2", {}, title), ...contents);

/** @param {Form} form */
function sections(form) {
  const rulings = Object.entries(form.rulings).flatMap(([book, controls], _, all) => [
    all.length > 1 && make("h3", {}, words(book)),
    ...controls.map((control) => bound(["rulings", book, control.name], control)),
  ]);
  const settings = [
    optional(["title"], "Title", ""),
    optional(["trials"], "Trials", form.trials.toLocaleString("en-GB")),
    optional(["seed"], "Seed", "1"),
  ];
  const { few } = form.words.coins;
  const prices = [
    optional(["prices", "lifestyle"], "Living costs", `Such as modest, or ${few} per week`),
    ...entries(["prices"], "Charge for", Object.fromEntries(form.tallies.map((name) => [name, few])), ["lifestyle"]),
  ];
  const leading = [
    rulings.length > 0 && section("Rulings", rulings),
    section("Characters", characters(form)),
    section("Strategies", strategies(form.strategies)),
  ];
  // With one strategy its options are the thing to try, and with many it is what they all share.
  if (form.strategies.length === 1) leading.reverse();
  const judging = [section("Prices", prices), section("Targets", targets(form))];
  return [...leading, section("Time", length(form)), ...judging, section("Scenario", settings)];
}

/** Rebuilding would also leave the cursor in another step's box, once a step has gone. */
const isHandBusy = () => isPressing() || (removedItems().length > 0 && part("form").contains(activeBox()));

function render() {
  const { scenario, form, formText, text } = project;
  const wanted = { scenario, form: JSON.stringify(form), text: formText };
  const isReady = !form || (formText === text && !hasWaiting() && !isHandBusy());
  const differs = wanted.form !== shown.form || scenario !== shown.scenario || (form && hasChanged([]));
  if (isReady && differs) {
    const { scrollTop } = part("form");
    rebuild(part("controls"), form ? sections(form) : strategies([]));
    part("form").scrollTop = scrollTop;
    forgetChanges();
  }
  if (isReady) shown = wanted;
  // After any change but the form's own, its controls might stand for other steps than those that they show.
  const fits = form ? onlyFormEditsSince(shown.text) : hasErrors() || project.unbuilt;
  part("controls").toggleAttribute("disabled", !fits);
  part("form-hint").hidden = !hasErrors() || (form !== null && fits);
}

export function startForm() {
  on("described", render);
  on("outdated", render);
  on("undone", () => (shown.text = undefined));
  ignoreDoubleClicks(part("form"));
  isPressing = watchHand(part("form"), render);
}
