// Asks the server for the current answer, in any format.

import { post } from "../api.js";
import * as files from "../files.js";
import { project } from "../project.js";
import { before } from "./pin.js";

/** @import { Question } from "../types.js" */

const FIGURES = ["csv", "parquet", "json"];

/**
 * @param {Question} question
 * @param {string} format
 * @param {{ trials?: number, signal?: AbortSignal }} [options] `trials` takes the place of the scenario's own.
 */
export function request(question, format, { trials, signal } = {}) {
  const pinned = question.command === "run" && !FIGURES.includes(format) && before();
  const flags = trials ? [...question.flags, ["trials", String(trials)]] : question.flags;
  const job = pinned
    ? { job: "pinned", scenario: project.scenario, before: pinned, trials }
    : { job: "ask", question: { ...question, flags } };
  return post("work", { ...job, format, drafts: files.drafts() }, signal);
}
