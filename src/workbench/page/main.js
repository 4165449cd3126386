// Starts each part of the page, and shows the one that the address names.

import { startAnswers } from "./answer/answer.js";
import { startDownloads } from "./answer/download.js";
import { ASKS } from "./answer/questions.js";
import { call, keepToken, problemsOf } from "./api.js";
import { complain } from "./dialog.js";
import { fill, part, tabs } from "./dom.js";
import { startTextPane } from "./editor/pane.js";
import * as files from "./files.js";
import { startForm } from "./form/form.js";
import { showHome } from "./home/home.js";
import { acceptDrops } from "./imports.js";
import { problemCards } from "./problems.js";
import { changed, close, on, open, project, undo } from "./project.js";
import { go, isHome, route } from "./route.js";
import { saveAll } from "./saving.js";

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

async function survey() {
  /** @type {Welcome} */
  const welcome = await call("welcome", {});
  files.attach(welcome);
  project.library = welcome.library;
  return welcome;
}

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
  if (!isHome()) part("home").hidden = true;
  document.title = scenario ? `${scenario} · downtime` : "downtime";
}

async function follow() {
  const { scenario } = route();
  const wasHome = !part("home").hidden;
  layOut();
  if (!scenario) {
    close();
    if (isHome()) showHome(await survey());
    part("home").hidden = !isHome();
  } else if (scenario !== project.scenario) {
    await open(scenario).catch((error) => complain(error).then(() => go({}, true)));
    if (wasHome)
      part("panes")
        .querySelector(/** @type {"button"} */ ("[aria-selected=true]"))
        ?.focus();
  }
}

function showFileState() {
  const unsaved = project.files.map(files.get).some((file) => file && files.isUnsaved(file));
  fill(part("file-name"), project.scenario);
  fill(
    part("file-state"),
    !unsaved ? "Saved" : files.kept ? "Not saved" : "Not saved, and too large to survive a reload",
  );
  part("undo").toggleAttribute("disabled", project.history.length === 0);
}

/** Picks up what another program has saved while the window was in the background. */
async function reread() {
  if (!project.scenario) return;
  const texts = () => JSON.stringify(project.files.map((path) => files.get(path)?.text));
  const before = texts();
  await Promise.allSettled(project.files.map(files.load));
  if (texts() !== before) changed(0);
}

const save = () => saveAll((scenario) => go({ scenario })).catch(complain);

function listen() {
  for (const start of [startForm, startTextPane, startAnswers, startDownloads, acceptDrops]) start();
  for (const happening of /** @type {const} */ (["changed", "described", "filed"])) on(happening, showFileState);
  addEventListener("routed", () => follow().catch(complain));
  addEventListener("focus", reread);
  addEventListener("beforeunload", (event) => files.kept || event.preventDefault());
  addEventListener("keydown", (event) => {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey) || !project.scenario) return;
    event.preventDefault();
    save();
  });
  narrow.onchange = layOut;
  part("save").onclick = save;
  part("undo").onclick = undo;
  part("peek").onclick = () => go({ pane: "answer" });
}

async function start() {
  await keepToken();
  await survey();
  listen();
  await follow();
}

start().catch((error) => (fill(part("unavailable"), ...problemCards(problemsOf(error))).hidden = false));
