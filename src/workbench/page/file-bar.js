// The bar at the top: the open scenario's name, whether all of it is saved, Undo and Save, and a warning if it is at risk.

import { guarded, isAsking } from "./dialog.js";
import { button, fill, part } from "./dom.js";
import { canUndo, hasWaiting, isHeldUp, undo } from "./edits.js";
import { on } from "./events.js";
import * as files from "./files.js";
import { finishTyping } from "./form/controls.js";
import { offerUnsaved } from "./exports.js";
import { project } from "./project.js";
import { saveAll } from "./saving.js";
import * as storage from "./storage.js";

function state() {
  if (project.text === undefined) return "";
  return hasWaiting() || project.files.map(files.get).some(files.isUnsaved) ? "Not saved" : "Saved";
}

function warn() {
  const loss = "so your changes will be lost when this tab is closed or reloaded";
  const words = storage.isRefused()
    ? `This browser refuses to store anything for this page, ${loss}. `
    : `This browser has no room for more unsaved text, ${loss}, unless you save them. `;
  const offer = button("Download your files", guarded(offerUnsaved), { className: "link" });
  fill(part("not-kept"), words, offer).hidden = !storage.isFull();
}

function show() {
  fill(part("file-name"), project.scenario);
  fill(part("file-state"), state());
  part("undo").toggleAttribute("disabled", !canUndo());
}

export function startFileBar() {
  for (const name of /** @type {const} */ (["outdated", "described", "saved", "undoable"])) on(name, show);
  on("overflowed", warn);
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
