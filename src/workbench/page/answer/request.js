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
 * @param {AbortSignal} [signal]
 */
export function request(question, format, signal) {
  const pinned = question.ask === "run" && !FIGURES.includes(format) && before();
  const job = pinned ? { job: "pinned", before: pinned } : { job: "ask", request: question };
  return post("work", { ...job, scenario: project.scenario, format, drafts: files.drafts() }, signal);
}

/**
 * The verdict and the first chart of the scenario's report, from a few trials.
 * @param {AbortSignal} signal
 */
export function glance(signal) {
  return post("work", { job: "glance", scenario: project.scenario, before: before(), drafts: files.drafts() }, signal);
}
