// Keeps the answer up to date: a quick look first, and then the scenario's own number of trials.

import { Unreachable, problemsOf } from "../api.js";
import { hasOwnAnswer } from "../builder/subject.js";
import { complain } from "../dialog.js";
import { fill, part } from "../dom.js";
import { markProblems, visit } from "../editor/pane.js";
import { hasWaiting } from "../edits.js";
import { on } from "../events.js";
import { acquit, markControls } from "../form/marks.js";
import { problemCards } from "../problems.js";
import { project } from "../project.js";
import { route } from "../route.js";
import { limitPages, question, showInputs } from "./inputs.js";
import { enableOffers, showOffers } from "./offers.js";
import { before, isPinned, togglePin } from "./pin.js";
import { showReport } from "./report.js";
import { glance, request } from "./request.js";

/** @import { Fragment, Problem, Question } from "../types.js" */

/** A request this young is left to finish, or a steady drag would cancel every one and never show a chart. */
const PATIENCE_MS = 300;
/** How long a quick look stands before the full run starts. */
const REST_MS = 400;

let running = new AbortController();
/** Settles when the latest request has been shown, or has had its time. @type {Promise<unknown>} */
let young = Promise.resolve();
/** Counts the changes, so that an answer can tell whether one has come since it was asked for. */
let latest = 0;
/** The question that the page has asked, and the scenario and command of the report that it shows. */
let [asked, showing] = ["", ""];
/** @type {Problem[]} */
let faults = [];

const pause = (/** @type {number} */ ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * The status goes wherever the verdict does, which in a narrow window is also under the other panes.
 * @param {"working" | "quick" | "done" | "failed"} state
 * @param {string} words
 */
function setState(state, words) {
  part("bench").dataset.state = state;
  const [stop, again] = [part("stop"), part("again")];
  if (document.activeElement === again || (document.activeElement === stop && state === "done")) part("sheet").focus();
  stop.hidden = state !== "working" && state !== "quick";
  again.hidden = true;
  part("pin").toggleAttribute("disabled", state === "failed" && !isPinned());
  enableOffers();
  fill(part("status"), words);
  fill(part("peek-status"), words);
}

/** @param {string} [why] */
function giveUp(why = "") {
  latest += 1;
  running.abort();
  const hasReport = part("report").hasChildNodes();
  setState("failed", why + (hasReport ? "This answer is out of date" : "No answer yet"));
}

function showProblems() {
  const known = new Set(faults.map((fault) => JSON.stringify(fault)));
  const all = [...faults, ...project.problems.filter((problem) => !known.has(JSON.stringify(problem)))];
  fill(part("problems"), ...problemCards(all, (place) => visit(place).catch(complain)));
  const error = all.find(({ warning }) => !warning);
  fill(
    part("peek-verdict"),
    error ? `Problem: ${error.message.replaceAll("`", "")}` : part("report").querySelector(".lead")?.textContent,
  );
  markProblems(all);
  markControls(all);
}

/**
 * @param {Promise<Response>} response
 * @param {AbortSignal} signal
 * @param {boolean} partial
 */
async function show(response, signal, partial) {
  /** @type {Fragment} */
  const { html, offers = [], pages } = await (await response).json();
  signal.throwIfAborted();
  faults = [];
  showReport(html, partial);
  showOffers(offers);
  if (pages) limitPages(pages, refresh);
  showProblems();
}

/** @param {Question} current */
async function answer(current) {
  const { signal } = (running = new AbortController());
  const isRun = current.ask === "run";
  const hasGlance = isRun || current.ask === "preview";
  const ticket = latest;
  const isCurrent = () => ticket === latest && !hasWaiting();
  try {
    if (hasGlance) {
      const first = show(glance(current, signal), signal, true);
      young = Promise.race([first.catch(() => {}), pause(PATIENCE_MS)]);
      await first;
      if (isCurrent()) setState("quick", "A quick look. The full report is on its way…");
    }
    await pause(hasGlance ? REST_MS : 0);
    await show(request(current, "fragment", signal), signal, false);
    const waiting = isRun && isPinned() && !before();
    if (!isCurrent()) return;
    acquit();
    setState("done", waiting ? "Pinned. Now change something." : "Up to date");
  } catch (error) {
    if (signal.aborted) return;
    faults = problemsOf(error);
    showProblems();
    if (ticket !== latest) return;
    giveUp();
    part("again").hidden = !(error instanceof Unreachable);
  }
}

async function refresh() {
  const ticket = (latest += 1);
  const current = question();
  asked = JSON.stringify(current);
  const subject = `${hasOwnAnswer() ? current?.ask : route().ask} ${route().scenario}`;
  part("another").hidden = current?.ask !== "preview";
  setState("working", "Working…");
  if (subject === showing) await young;
  else {
    [showing, faults] = [subject, []];
    acquit();
    showReport("", false);
    showProblems();
  }
  if (ticket !== latest) return;
  running.abort();
  if (current) await answer(current);
  else giveUp();
}

/** Asks again only if the question has changed, as it does with a tab or a menu. */
function follow() {
  showInputs(refresh);
  showProblems();
  part("pin").hidden = route().ask !== "run";
  part("pin").ariaPressed = String(isPinned());
  fill(part("pin"), isPinned() ? "Unpin" : "Pin");
  if (JSON.stringify(question()) !== asked) refresh();
  else if (project.offline) giveUp();
}

export function startAnswers() {
  on("outdated", () => {
    latest += 1;
    setState("working", "Working…");
  });
  on("settled", refresh);
  on("described", follow);
  on("routed", follow);
  on("built", follow);
  part("pin").onclick = () => togglePin().then(follow).then(refresh).catch(complain);
  part("stop").onclick = () => {
    giveUp("Stopped. ");
    part("again").hidden = false;
    part("again").focus();
  };
  part("again").onclick = refresh;
}
