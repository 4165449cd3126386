// Gives the user their work as ordinary files, which can be dropped on the page again.

import { guarded, showDialog } from "./dialog.js";
import { button, make } from "./dom.js";
import { flush } from "./edits.js";
import * as files from "./files.js";
import { split } from "./names.js";
import { project } from "./project.js";

/**
 * @param {string} name
 * @param {Blob} contents
 */
export function handOver(name, contents) {
  const href = URL.createObjectURL(contents);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {string} path The file goes as the user sees it, saved or not. */
export async function downloadFile(path) {
  const { stem, ending } = split(path);
  handOver(stem + ending, new Blob([(await files.load(path)).text]));
}

/** @param {string[]} paths */
function offer(paths) {
  const link = (/** @type {string} */ path) =>
    button(
      path,
      guarded(() => downloadFile(path)),
      { className: "link" },
    );
  const list = make("ul", { className: "links" }, ...paths.map((path) => make("li", {}, link(path))));
  const note = make("p", { className: "hint" }, "To open them again, drop them on this page together.");
  return showDialog(
    "Download your files",
    [note, list],
    [["Download all", () => Promise.all(paths.map(downloadFile))]],
  );
}

/** The open scenario, with the user's own rulebooks and characters that it reads. */
export async function offerProject() {
  await flush();
  return offer(project.files);
}

export async function offerUnsaved() {
  await flush();
  return offer([...new Set([...project.files, ...files.unsavedWork()])]);
}
