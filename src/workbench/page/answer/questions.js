// Each tab above the answer: the inputs that it needs, and the request that they make.

import { written, writtenNames } from "../form/keys.js";
import { aimMenu, figureMenu, usualGoal, usualTarget } from "../measures.js";
import { split } from "../names.js";
import { project } from "../project.js";
import { parameterInputs, parameters, varied } from "./parameters.js";

/** @import { Control, Fields, Step } from "../types.js" */

/**
 * @typedef {Record<string, string>} Values By the name of each input.
 * @typedef {object} Ask
 * @property {string} label
 * @property {string} about
 * @property {(chosen: Values) => Control[]} [inputs] Each with its default value.
 * @property {(values: Values) => Fields} [fields] An empty one is left out. `of` is by default the scenario.
 */

/** @type {[string, string, string]} */
const FIRST = ["vary", "cell", "over"];
/** @type {[string, string, string]} */
const SECOND = ["also_vary", "other_cell", "also_over"];
/** More than this are slow to sweep together, and crowd the chart. */
const FEW_STRATEGIES = 4;

/**
 * @param {string} name
 * @param {string[]} choices
 * @param {Partial<Control>} [more]
 * @returns {Control}
 */
const menu = (name, choices, more) => ({ name, choices, value: choices[0] ?? "", ...more });

/** @param {"characters" | "strategies"} kind */
const names = (kind) => project.form?.[kind].map(({ name }) => name) ?? [];

/**
 * The menus that narrow a question to one case. A strategy offers only the characters who follow it.
 * @param {Values} chosen
 * @param {string} usual The strategy to start on, or nothing for all.
 * @param {boolean} [allowsAll]
 */
function caseInputs(chosen, usual, allowsAll = false) {
  const strategy = ["", ...names("strategies")].find((name) => name === chosen.strategy) ?? usual;
  const listed = writtenNames(["strategies", strategy, "characters"]);
  const cast = listed.length > 0 ? listed : names("characters");
  const open = (/** @type {string[]} */ all) => (allowsAll && all.length > 1 ? ["", ...all] : all);
  return [
    menu("strategy", open(names("strategies")), { blank: "All", value: usual }),
    menu("character", open(cast), { blank: "All" }),
  ];
}

/** The rulebooks that can be judged whole, by file or by name: first the user's own, then those that are in use. */
function rulebooks() {
  const own = project.files.filter((file) => split(file).ending === ".md");
  const builtIn = project.library.rulebooks.filter((book) => book.activities.length > 0).map(({ name }) => name);
  const actions = project.form?.strategies.flatMap(({ steps }) => steps).map(({ action }) => action) ?? [];
  const uses = (/** @type {string} */ book) => actions.filter((action) => action.startsWith(`${book}.`)).length;
  return [...own, ...builtIn.sort((one, other) => uses(other) - uses(one))];
}

/**
 * The first strategy that the thing being varied can bear on.
 * @param {Values} chosen
 */
function affected(chosen) {
  const parameter = parameters().find(({ name }) => name === chosen.vary) ?? parameters()[0];
  const bears = (/** @type {Step} */ { action, options }) =>
    action.startsWith(`${parameter?.book}.`) || options.some(({ name }) => name === parameter?.name);
  const all = project.form?.strategies ?? [];
  return (all.find(({ steps }) => steps.some(bears)) ?? all[0])?.name ?? "";
}

/** @param {Values} chosen */
function tuneInputs(chosen) {
  const [all, usual] = [project.form?.strategies ?? [], affected(chosen)];
  const { name = "", steps = [] } = all.find((each) => each.name === (chosen.strategy ?? usual)) ?? {};
  const ends =
    written(["strategies", name, "until"]) ?? written(["strategies", name, "steps", steps.length - 1, "times"]);
  return [
    ...parameterInputs(FIRST, chosen, { blank: "Any value" }),
    ...caseInputs(chosen, usual),
    { name: "target", value: ends ? "days <= 4 weeks" : usualTarget(), blank: "Such as loss < 5%" },
  ];
}

/** By the `ask` of its request. @type {Record<string, Ask>} */
export const ASKS = {
  run: { label: "Result", about: "What happens?" },
  compare: {
    label: "Compare",
    about: "How do the systems stand side by side?",
    inputs: ({ rulebook = project.scenario ? rulebooks()[0] : "" }) => [
      menu("rulebook", ["", ...rulebooks()], { value: rulebook, blank: "All that are built in" }),
      menu("against", ["", ...rulebooks().filter((other) => rulebook && other !== rulebook)], {
        blank: "The baselines",
      }),
      menu("class", ["", ...(project.form ?? project.library).classes], { blank: "A stock party" }),
      // All the systems at every level would be a long wait for a first click.
      { name: "levels", field: "level", value: rulebook ? "" : "5", blank: "Such as 3, 9" },
    ],
    fields: (values) => ({ of: [values.against, values.rulebook], class: values.class, level: values.levels }),
  },
  sweep: {
    label: "Sweep",
    about: "How does the answer move with a level, a DC or a price?",
    inputs: (chosen) => [
      ...parameterInputs(FIRST, chosen),
      ...parameterInputs(SECOND, chosen, { optional: true }),
      { ...figureMenu("show", "The usual figure"), resets: ["also_show"] },
      ...(chosen.show ? [figureMenu("also_show", "Nothing else")] : []),
      ...caseInputs(chosen, names("strategies").length > FEW_STRATEGIES ? affected(chosen) : "", true),
    ],
    fields: (values) => ({
      vary: [varied(FIRST, values), varied(SECOND, values)],
      show: [values.show, values.also_show],
      character: values.character,
      strategy: values.strategy,
    }),
  },
  tune: {
    label: "Tune",
    about: "Which value gives the answer that I want?",
    inputs: tuneInputs,
    fields: (values) => ({
      vary: varied(FIRST, values),
      target: values.target,
      character: values.character,
      strategy: values.strategy,
    }),
  },
  best: {
    label: "Best",
    about: "What would a cunning player do?",
    inputs: () => [
      aimMenu(),
      { name: "goal", field: "until", value: "", blank: `Such as ${usualGoal()}` },
      { name: "max_risk", value: "", blank: "Any, or such as 10%" },
    ],
    fields: ({ aim, goal, max_risk }) => ({ aim, until: goal, max_risk }),
  },
  audit: {
    label: "Audit",
    about: "What is broken in this rulebook?",
    inputs: () => [menu("rulebook", rulebooks())],
    fields: ({ rulebook }) => ({ of: rulebook }),
  },
  trace: {
    label: "Trace",
    about: "Show one trial, roll by roll",
    inputs: (chosen) => [
      ...caseInputs(chosen, names("strategies")[0]).map((input) => ({ ...input, resets: ["page"] })),
      {
        name: "trial",
        value: "1",
        stops: Array.from({ length: 30 }, (_, place) => String(place + 1)),
        resets: ["page"],
      },
      { name: "page", value: "1", isStepped: true },
    ],
    fields: ({ character, strategy, trial, page }) => ({ character, strategy, seed: trial, page }),
  },
};
