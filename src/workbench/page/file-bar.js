// The bar at the top: the open scenario's name, whether all of it is saved, Undo and Save.

import { isAsking } from "./dialog.js";
import { fill, part } from "./dom.js";
import { canUndo, hasWaiting, isHeldUp, undo } from "./edits.js";
import { on } from "./events.js";
import * as files from "./files.js";
import { finishTyping } from "./form/controls.js";
import { project } from "./project.js";
import { saveAll } from "./saving.js";
import * as storage from "./storage.js";

function state() {
  if (project.text === undefined) return "";
  if (!hasWaiting() && !project.files.map(files.get).some(files.isUnsaved)) return "Saved";
  return storage.isFull() ? "Not saved, and too large to survive a reload" : "Not saved";
}

function show() {
  fill(part("file-name"), project.scenario);
  fill(part("file-state"), state());
  part("undo").toggleAttribute("disabled", !canUndo());
}

export function startFileBar() {
  for (const name of /** @type {const} */ (["outdated", "described", "saved"])) on(name, show);
  part("undo").onclick = undo;
  part("save").onclick = saveAll;
  addEventListener("keydown", (event) => {
    if (event.key.toLowerCase() !== "s" || !(event.ctrlKey || event.metaKey) || !project.scenario) return;
    event.preventDefault();
    finishTyping();
    if (!isAsking()) saveAll();
  });
  addEventListener("beforeunload", (event) => {
    finishTyping();
    if (storage.isFull() || isHeldUp) event.preventDefault();
  });
}
