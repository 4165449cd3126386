// Asks the server for the current answer, in any format.

import { post } from "../api.js";
import * as files from "../files.js";
import { project } from "../project.js";
import { before } from "./pin.js";
import { contents } from "./sections.js";

/** @import { Question } from "../types.js" */

const FIGURES = ["csv", "parquet", "json"];

/**
 * @param {object} job
 * @param {AbortSignal} [signal]
 */
const work = (job, signal) => post("work", { ...job, scenario: project.scenario, drafts: files.drafts() }, signal);

/**
 * @param {Question} question
 * @param {string} format
 * @param {AbortSignal} [signal]
 */
export function request(question, format, signal) {
  if (question.ask === "preview" || question.ask === "tables") return work({ ...question, job: question.ask }, signal);
  const pinned = question.ask === "run" && !FIGURES.includes(format) && before();
  const job = pinned ? { job: "pinned", before: pinned } : { job: "ask", request: question };
  return work({ ...job, format, contents: format === "fragment" ? {} : contents() }, signal);
}

/**
 * The verdict and the first chart of a report on the scenario, from a few trials.
 * @param {Question} question
 * @param {AbortSignal} signal
 */
export function glance(question, signal) {
  const job =
    question.ask === "run" ? { job: "glance", before: before() } : { ...question, job: "preview", quick: true };
  return work(job, signal);
}
