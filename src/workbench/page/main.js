// Starts each part of the page, and shows the one that the address names.

import { startAnswers } from "./answer/answer.js";
import { startDownloads } from "./answer/download.js";
import { ASKS } from "./answer/questions.js";
import { problemsOf } from "./api.js";
import { startBuilder } from "./builder/builder.js";
import { hasOwnAnswer, isBuilding, ownRulebooks } from "./builder/subject.js";
import { complain, isAsking } from "./dialog.js";
import { fill, part, tabs } from "./dom.js";
import { startTextPane } from "./editor/pane.js";
import { resumeEdits } from "./edits.js";
import { announce, on } from "./events.js";
import { startFileBar } from "./file-bar.js";
import * as files from "./files.js";
import { finishTyping } from "./form/controls.js";
import { startForm } from "./form/form.js";
import { startHome } from "./home/home.js";
import { listOwnFiles } from "./home/own-files.js";
import { connect } from "./host.js";
import { acceptDrops, acceptPastes } from "./imports.js";
import { problemCards } from "./problems.js";
import { open, project } from "./project.js";
import { go, isHome, route } from "./route.js";
import { askForLink, followLink } from "./share/receiving.js";
import { share } from "./share/sending.js";
import * as storage from "./storage.js";
import { startWatching } from "./watch.js";

const narrow = matchMedia("(max-width: 860px)");
const markPane = tabs(
  part("panes"),
  [
    ["build", "Build"],
    ["form", "Set-up"],
    ["text", "Text"],
    ["answer", "Answer"],
  ],
  showPane,
);
const markAsk = tabs(
  part("asks"),
  Object.entries(ASKS).map(([name, { label, about }]) => [name, label, about]),
  (ask) => go({ ask }),
);

/** @param {string} pane */
function showPane(pane) {
  go({ pane, from: pane === "answer" && isBuilding() ? "build" : "" });
}

function layOut() {
  const { scenario, pane, ask } = route();
  // A wide window always shows the answer, beside one of the other panes.
  const usual = narrow.matches || !scenario ? "answer" : isBuilding() ? "build" : "form";
  const shown = ["build", "form", "text"].includes(pane) ? pane : usual;
  part("bench").classList.toggle("building", hasOwnAnswer());
  part("bench").classList.toggle("borrowed", !isBuilding() && ownRulebooks().length === 0);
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
    if (isHome()) await listOwnFiles();
  } catch (error) {
    if (scenario !== route().scenario) return;
    if (scenario) go({ scenario: "", ask: "", pane: "", from: "", file: "", section: "" });
    if (!isAsking()) complain(error);
  }
}

async function start() {
  const welcome = await connect();
  storage.attach(welcome.folder);
  files.list(welcome.files);
  project.library = welcome.library;
  await resumeEdits();
  on("routed", followLink);
  on("routed", follow);
  on("moved", (from, to) => from === route().scenario && to && go({ scenario: to }));
  on("described", layOut);
  narrow.onchange = layOut;
  part("peek").onclick = () => showPane("answer");
  part("share").onclick = () => share().catch(complain);
  part("open-shared").onclick = askForLink;
  startHome(welcome);
  startFileBar();
  startForm();
  startTextPane();
  startBuilder();
  startAnswers();
  startDownloads();
  startWatching();
  acceptDrops();
  acceptPastes();
  announce("routed");
}

start()
  .catch((error) => (fill(part("unavailable"), ...problemCards(problemsOf(error))).hidden = false))
  .finally(() => part("loading").remove());
