// The figures of the scenario's own game, as the page's menus and hints name them.

import { words } from "./names.js";
import { project } from "./project.js";

/** @import { Control } from "./types.js" */

const game = () =>
  project.form?.words ?? { money: "gold", coins: { few: "14 gp", many: "500 gp" }, score: null, measures: [] };

/** A condition that could end a trial. */
export function usualGoal() {
  const { score, money, coins } = game();
  return score ? `${score} >= 100` : money === "gold" ? `gold >= ${coins.many}` : "elapsed >= 4 weeks";
}

/** A target for a strategy that has no end. */
export function usualTarget() {
  const { score, money, coins } = game();
  return score ? `${score} >= 100` : money === "gold" ? `gold_per_week = ${coins.few}` : `net_worth = ${coins.many}`;
}

/**
 * A menu in which `gold` is called by the name of the game's own money.
 * @param {string} name
 * @param {string} blank
 * @param {string[]} choices
 * @returns {Control}
 */
function menu(name, blank, choices) {
  const label = (/** @type {string} */ choice) => words(choice.replace(/(?<=^| )gold(?=$|_per_week)/, game().money));
  const labels = Object.fromEntries(choices.map((choice) => [choice, label(choice)]));
  return { name, blank, value: "", choices: ["", ...choices], labels };
}

/**
 * @param {string} name
 * @param {string} blank
 */
export const figureMenu = (name, blank) =>
  menu(name, blank, [...game().measures, "gold_per_week", "gold", "days", "finished", "loss", "any_failure"]);

export function aimMenu() {
  const most = [...game().measures, "gold", "net_worth", "finished"].map((figure) => `most ${figure}`);
  return menu("aim", "The usual one", [...most, "least days"]);
}
