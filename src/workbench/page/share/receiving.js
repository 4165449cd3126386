// Opening what someone has shared. It gets a folder of its own, so that none of the reader's files is touched.

import { choose } from "../answer/inputs.js";
import { pin } from "../answer/pin.js";
import { Refusal, call } from "../api.js";
import { complain, showDialog } from "../dialog.js";
import { make } from "../dom.js";
import * as files from "../files.js";
import { same, unused } from "../names.js";
import { go } from "../route.js";
import { badLink, isLink, moved, unpack } from "./link.js";

/**
 * A folder that is empty, or that holds these very files and no others because the link has been opened before.
 * @param {Record<string, string>} texts
 */
function folderFor(texts) {
  const all = [...files.listed.map(({ path }) => path), ...Object.keys(files.drafts())];
  const isTaken = (/** @type {string} */ folder) => {
    const inside = all.filter((path) => same(path.split("/")[0], folder));
    const isCopy = Object.entries(texts).every(([path, text]) => files.get(`${folder}/${path}`)?.text === text);
    return inside.length > 0 && !(isCopy && inside.length === Object.keys(texts).length);
  };
  return `${unused("received", isTaken)}/`;
}

/** @param {string} link */
export async function openLink(link) {
  const unpacked = await unpack(link);
  files.list((await call("welcome", {})).files);
  const folder = folderFor(unpacked.files);
  const { scenario, files: texts, pinned, view, inputs } = moved(unpacked, (path) => folder + path);
  for (const state of [texts, { ...texts, ...pinned }]) {
    const read = await call("work", { job: "files", scenario, drafts: { ...files.drafts(), ...state } });
    if (Object.keys(read).some((path) => !path.startsWith(folder))) {
      throw badLink("this link names a file of yours, outside its own project");
    }
  }
  for (const [path, text] of Object.entries(texts)) {
    if (files.get(path)?.text !== text) files.create(path, text, { own: true, scenario });
  }
  choose(scenario, inputs);
  pin(scenario, pinned);
  const { ask, pane, from, file, section } = view;
  go({ scenario, ask, pane, from, file, section }, true);
}

/** Opens the link in the address, if it has one. The link then leaves it, so that Back and Reload open nothing twice. */
export function followLink() {
  const link = location.hash;
  if (!isLink(link)) return;
  history.replaceState(null, "", "#");
  openLink(link).catch(complain);
}

/** For a link that was made at another address, and for a phone, where nothing can be dropped. */
export function askForLink() {
  const [box, picker] = [make("input", { spellcheck: false }), make("input", { type: "file" })];
  const open = async () => {
    const link = (await picker.files?.[0]?.text()) ?? box.value;
    const help = "paste the whole of what Share gave, or choose the file that it made";
    if (!isLink(link)) throw new Refusal([{ message: "this is not a shared project", help }]);
    await openLink(link);
  };
  const fields = [make("label", {}, "Paste the link", box), make("label", {}, "Or choose the file", picker)];
  return showDialog("Open a shared project", fields, [["Open", open]]);
}
