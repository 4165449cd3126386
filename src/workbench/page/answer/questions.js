// Each tab above the answer: the inputs that it needs, and the command that it stands for.

import { project } from "../project.js";

/** @import { Control, Form, Question } from "../types.js" */

/**
 * @typedef {Record<string, string>} Values By the name of each input.
 * @typedef {object} Ask
 * @property {string} label
 * @property {(form: Form, chosen: Values) => Control[]} [inputs] Each with its default value.
 * @property {(values: Values, form: Form | null) => Omit<Question, "command">} question
 */

/**
 * A menu that starts on its first choice.
 * @param {string} name
 * @param {string[]} choices
 */
const menu = (name, choices) => ({ name, choices, value: choices[0] ?? "" });

/**
 * Those that have a value.
 * @param {Record<string, string | undefined>} values
 * @returns {Question["flags"]}
 */
const flags = (values) => Object.entries(values).flatMap(([flag, value]) => (value ? [[flag, value]] : []));

/** @param {{ name: string }[]} all */
const names = (all) => all.map(({ name }) => name);

/** By the name of the command. @type {Record<string, Ask>} */
export const ASKS = {
  run: {
    label: "Result",
    question: () => ({ subjects: [project.scenario], flags: [] }),
  },
  trace: {
    label: "Trace",
    inputs: (form) => [
      menu("character", names(form.characters)),
      menu("strategy", names(form.strategies)),
      { name: "trial", value: "1", stops: Array.from({ length: 30 }, (_, place) => String(place + 1)) },
    ],
    question: ({ character, strategy, trial }) => ({
      subjects: [project.scenario],
      flags: flags({ character, strategy, seed: trial }),
    }),
  },
};
