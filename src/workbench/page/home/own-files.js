// The opening page's list of the user's own files.

import { call } from "../api.js";
import { guarded, showDialog } from "../dialog.js";
import { button, fill, make, part } from "../dom.js";
import { on } from "../events.js";
import { downloadFile } from "../exports.js";
import * as files from "../files.js";
import { inBrowser } from "../host.js";
import { go, isHome } from "../route.js";
import { openRulebook } from "./opening.js";

/** @param {string} path */
function askToDelete(path) {
  const forget = async () => {
    await call("delete", { name: path });
    files.remove(path);
    await listOwnFiles();
  };
  const note = make("p", {}, "This cannot be undone. Download it first if you may want it again.");
  return showDialog(`Delete ${path}?`, [note], [["Delete", forget]]);
}

/** @param {string} path */
function ownFile(path) {
  const open = () => (/\.toml$/i.test(path) ? go({ scenario: path }, true) : openRulebook(path));
  const discard = () => showDialog(`Discard your changes to ${path}?`, [], [["Discard", () => files.remove(path)]]);
  /** @type {(label: string, act: () => unknown, ariaLabel?: string) => HTMLElement} */
  const quiet = (label, act, ariaLabel = `${label} ${path}`) =>
    button(label, guarded(act), { className: "link quiet", ariaLabel });
  const isUnsaved = files.isUnsavedWork(files.get(path));
  return make(
    "li",
    {},
    /\.json$/i.test(path) ? path : button(path, guarded(open), { className: "link" }),
    isUnsaved && make("span", { className: "badge" }, "Not saved"),
    isUnsaved && quiet("Discard", discard, `Discard your changes to ${path}`),
    // A file in a folder is the user's to copy or delete already.
    inBrowser && quiet("Download", () => downloadFile(path)),
    inBrowser && !isUnsaved && quiet("Delete", () => askToDelete(path)),
  );
}

function show() {
  const saved = files.listed.flatMap(({ path, kind }) => (kind === "character" && !inBrowser ? [] : path));
  fill(part("own-files"), ...[...new Set([...files.unsavedWork().sort(), ...saved])].map(ownFile));
}

export async function listOwnFiles() {
  show();
  const { files: found } = await call("welcome", {});
  if (JSON.stringify(found) === JSON.stringify(files.listed)) return;
  files.list(found);
  show();
}

/** @param {string} folder */
export function startOwnFiles(folder) {
  const place = inBrowser
    ? "Your work is kept in this browser, until its site data is cleared. Download what you would hate to lose."
    : `What you save goes in ${folder}.`;
  fill(part("folder"), `${place} You can drop a brew, a scenario or a Foundry character anywhere on this page.`);
  show();
  for (const name of /** @type {const} */ (["moved", "saved"])) on(name, () => isHome() && show());
  // Another tab may have saved it for the first time. If the host cannot say, the list stays as it is.
  on("edited", () => isHome() && listOwnFiles().catch(() => {}));
}
