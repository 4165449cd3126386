// Keeps the answer up to date: a quick look first, and then the scenario's own number of trials.

import { problemsOf } from "../api.js";
import { complain } from "../dialog.js";
import { fill, part } from "../dom.js";
import { markProblems, visit } from "../editor/pane.js";
import { problemCards } from "../problems.js";
import { on, project } from "../project.js";
import { route } from "../route.js";
import { question, showInputs } from "./inputs.js";
import { before, isPinned, togglePin } from "./pin.js";
import { showReport } from "./report.js";
import { glance, request } from "./request.js";

/** @import { Problem, Question } from "../types.js" */

/** A request this young is left to finish, or a steady drag would cancel every one and never show a chart. */
const PATIENCE_MS = 300;
/** How long a quick look stands before the full run starts. */
const REST_MS = 400;

let running = new AbortController();
/** Settles when the latest request has been shown, or has had its time. @type {Promise<unknown>} */
let young = Promise.resolve();
let latest = 0;
/** The question that the page has asked, and the scenario and command of the report that it shows. */
let [asked, showing] = ["", ""];
/** @type {Problem[]} */
let faults = [];

const pause = (/** @type {number} */ ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * @param {"working" | "quick" | "done" | "failed"} state
 * @param {string} words
 */
function setState(state, words) {
  part("answer").dataset.state = state;
  part("stop").hidden = state !== "working" && state !== "quick";
  fill(part("status"), words);
}

function showProblems() {
  const known = new Set(faults.map((fault) => JSON.stringify(fault)));
  const all = [...faults, ...project.problems.filter((problem) => !known.has(JSON.stringify(problem)))];
  fill(part("problems"), ...problemCards(all, (place) => visit(place).catch(complain)));
  const error = all.find(({ warning }) => !warning);
  if (error) fill(part("peek"), `Problem: ${error.message}`);
  markProblems(all);
}

/**
 * @param {Promise<Response>} response
 * @param {AbortSignal} signal
 * @param {boolean} partial
 */
async function show(response, signal, partial) {
  const html = await (await response).text();
  signal.throwIfAborted();
  faults = [];
  showReport(html, partial);
  showProblems();
}

/** @param {Question} current */
async function answer(current) {
  const { signal } = (running = new AbortController());
  const isRun = current.ask === "run";
  setState("working", "Working…");
  try {
    if (isRun) {
      const first = show(glance(signal), signal, true);
      young = Promise.race([first.catch(() => {}), pause(PATIENCE_MS)]);
      await first;
      setState("quick", "A quick look. The full report is on its way…");
    }
    await pause(isRun ? REST_MS : 0);
    await show(request(current, "fragment", signal), signal, false);
    const waiting = isRun && isPinned() && !before();
    setState("done", waiting ? "Pinned. Now change something." : "Up to date");
  } catch (error) {
    if (signal.aborted) return;
    faults = problemsOf(error);
    showProblems();
    setState("failed", part("report").hasChildNodes() ? "Showing the last answer that worked" : "No answer yet");
  }
}

async function refresh() {
  const ticket = (latest += 1);
  const current = question();
  asked = JSON.stringify(current);
  const subject = `${route().ask} ${route().scenario}`;
  if (subject === showing) await young;
  else {
    [showing, faults] = [subject, []];
    showReport("", false);
    showProblems();
  }
  if (ticket !== latest) return;
  running.abort();
  if (current) await answer(current);
  else setState("failed", "No answer yet");
}

/** Asks again only if the question has changed, as it does with a tab or a menu. */
function follow() {
  showInputs(refresh);
  showProblems();
  part("pin").hidden = route().ask !== "run";
  part("pin").ariaPressed = String(isPinned());
  fill(part("pin"), isPinned() ? "Unpin" : "Pin");
  if (JSON.stringify(question()) !== asked) refresh();
}

export function startAnswers() {
  on("changed", refresh);
  on("described", follow);
  addEventListener("routed", follow);
  part("pin").onclick = () => togglePin().then(follow).then(refresh).catch(complain);
  part("stop").onclick = () => {
    running.abort();
    setState("failed", "Stopped");
  };
}
