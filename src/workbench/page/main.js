// Starts each part of the page, and shows the one that the address names.

import { startAnswers } from "./answer/answer.js";
import { startDownloads } from "./answer/download.js";
import { ASKS } from "./answer/questions.js";
import { call, keepToken, problemsOf, stayWith } from "./api.js";
import { complain } from "./dialog.js";
import { fill, part, tabs } from "./dom.js";
import { startTextPane } from "./editor/pane.js";
import { resumeEdits } from "./edits.js";
import { announce, on } from "./events.js";
import { startFileBar } from "./file-bar.js";
import * as files from "./files.js";
import { finishTyping } from "./form/controls.js";
import { startForm } from "./form/form.js";
import { showOwnFiles, startHome } from "./home/home.js";
import { acceptDrops } from "./imports.js";
import { problemCards } from "./problems.js";
import { open, project } from "./project.js";
import { go, isHome, route } from "./route.js";
import * as storage from "./storage.js";
import { startWatching } from "./watch.js";

/** @import { Welcome } from "./types.js" */

const narrow = matchMedia("(max-width: 860px)");
const markPane = tabs(
  part("panes"),
  [
    ["form", "Set-up"],
    ["text", "Text"],
    ["answer", "Answer"],
  ],
  (pane) => go({ pane }),
);
const markAsk = tabs(
  part("asks"),
  Object.entries(ASKS).map(([name, { label, about }]) => [name, label, about]),
  (ask) => go({ ask }),
);

function layOut() {
  const { scenario, pane, ask } = route();
  // A wide window always shows the answer, beside one of the other panes.
  const shown = pane === "text" || pane === "form" ? pane : narrow.matches || !scenario ? "answer" : "form";
  part("bench").classList.toggle("alone", !scenario);
  part("bench").dataset.pane = shown;
  markPane(shown);
  markAsk(ask);
  part("file-bar").hidden = !scenario;
  part("bench").hidden = isHome();
  part("home").hidden = !isHome();
  document.title = scenario ? `${scenario} · downtime` : "downtime";
}

async function follow() {
  const { scenario } = route();
  const wasHome = !part("home").hidden;
  layOut();
  if (wasHome && scenario) /** @type {HTMLElement} */ (part("panes").querySelector("[aria-selected=true]")).focus();
  if (scenario === project.scenario) return;
  finishTyping();
  try {
    await open(scenario);
    if (!isHome()) return;
    showOwnFiles();
    files.list((await call("welcome", {})).files);
    showOwnFiles();
  } catch (error) {
    if (scenario !== route().scenario) return;
    if (scenario) go({ scenario: "", ask: "", pane: "", file: "" });
    if (!document.querySelector("dialog")) complain(error);
  }
}

async function start() {
  await keepToken();
  /** @type {Welcome} */
  const welcome = await call("welcome", {});
  stayWith(welcome.folder);
  storage.attach(welcome.folder);
  files.list(welcome.files);
  project.library = welcome.library;
  await resumeEdits();
  on("routed", follow);
  on("moved", (from, to) => from === route().scenario && to && go({ scenario: to }));
  narrow.onchange = layOut;
  part("peek").onclick = () => go({ pane: "answer" });
  startHome(welcome);
  startFileBar();
  startForm();
  startTextPane();
  startAnswers();
  startDownloads();
  startWatching();
  acceptDrops();
  announce("routed");
}

start().catch((error) => (fill(part("unavailable"), ...problemCards(problemsOf(error))).hidden = false));
