// The inputs above an answer, and the question that they make.

import { hasOwnAnswer, ownQuestion } from "../builder/subject.js";
import { part } from "../dom.js";
import { on } from "../events.js";
import { field, rebuild } from "../form/controls.js";
import { markable } from "../form/marks.js";
import { project } from "../project.js";
import { isHome, route } from "../route.js";
import { thisTab } from "../storage.js";
import { ASKS } from "./questions.js";

/** @import { Values } from "./questions.js" */

let shown = "";
/** How many the latest trace had. */
let pages = Infinity;

/**
 * What the user has set, by command. It outlasts a reload of this tab.
 * @param {string} scenario
 * @returns {Record<string, Values>}
 */
export const chosen = (scenario) => thisTab.read(`inputs/${scenario}`) ?? {};

/**
 * @param {string} scenario
 * @param {Record<string, Values>} byCommand
 */
export const choose = (scenario, byCommand) => thisTab.write(`inputs/${scenario}`, byCommand);

on("moved", (from, to) => {
  if (to) choose(to, chosen(from));
  choose(from, {});
});

function current() {
  const command = Object.hasOwn(ASKS, route().ask) ? route().ask : "run";
  const own = chosen(project.scenario)[command] ?? {};
  const ask = /** @type {import("./questions.js").Ask} */ (ASKS[command]);
  const inputs = (project.form || !project.scenario) && ask.inputs ? ask.inputs(own) : [];
  const controls = inputs.map((input) => {
    const value = own[input.name];
    const stillOffered = value !== undefined && (!input.choices || input.choices.includes(value));
    return { ...input, ...(stillOffered && { value }), ...(input.isStepped && { most: pages }) };
  });
  return { command, ask, controls };
}

/** `null` if there is none to ask, or its inputs wait for a scenario without errors. */
export function question() {
  const { command, ask, controls } = current();
  if (isHome() || route().scenario !== project.scenario) return null;
  if (hasOwnAnswer()) return ownQuestion();
  if (ask.inputs && project.scenario && !project.form) return null;
  const values = Object.fromEntries(controls.map(({ name, value }) => [name, value]));
  return { ask: command, of: project.scenario, ...ask.fields?.(values) };
}

/**
 * @param {number} count
 * @param {() => void} changed
 */
export function limitPages(count, changed) {
  pages = count;
  showInputs(changed);
}

/** @param {() => void} changed */
export function showInputs(changed) {
  const { command, controls } = current();
  const needed = controls.filter(({ choices }) => !choices || choices.length > 1);
  // A slider that is being dragged must stay where it is.
  const wanted = JSON.stringify([
    route().ask,
    project.scenario,
    needed.map((input) => (input.stops ? input.name : input)),
  ]);
  if (wanted === shown) return;
  shown = wanted;
  const { scenario } = project;
  const fields = needed.map((input) => {
    const row = field(`ask/${input.name}`, input, (text) => {
      const own = { ...chosen(scenario)[command], [input.name]: text };
      for (const name of input.resets ?? []) delete own[name];
      choose(scenario, { ...chosen(scenario), [command]: own });
      setTimeout(() => showInputs(changed));
      changed();
    });
    const typed = input.choices ? "" : input.value;
    return markable(row, ({ file, text }) => file === (input.field ?? input.name) && typed && text.includes(typed));
  });
  rebuild(part("ask-inputs"), fields);
}
