// The Share button: the open project and the view of it, as a link or as a file.

import { chosen } from "../answer/inputs.js";
import { before } from "../answer/pin.js";
import { call } from "../api.js";
import { showDialog } from "../dialog.js";
import { fill, make, part } from "../dom.js";
import { flush } from "../edits.js";
import { handOver } from "../exports.js";
import * as files from "../files.js";
import { split } from "../names.js";
import { project } from "../project.js";
import { route } from "../route.js";
import { moved, pack } from "./link.js";

/** In letters: what Discord takes in one message, and what a mail program or a browser can be trusted with. */
const [LONGEST_IN_CHAT, LONGEST_LINK] = [2000, 32_000];
/** The ending of the file, which holds only the link. */
const ENDING = ".downtime";

async function gather() {
  await flush();
  const { scenario } = project;
  /** @type {Record<string, string>} */
  const texts = await call("work", { job: "files", scenario, drafts: files.drafts() });
  for (const path of project.files) texts[path] ??= (await files.load(path)).text;
  const { ask, pane, from, file, section } = route();
  const [view, pinned] = [{ ask, pane, from, file, section }, before() ?? {}];
  // The names of the folders above the project are the designer's own business.
  let { folder } = split(scenario);
  const isInside = (/** @type {string} */ path) => path.startsWith(folder);
  while (!Object.keys({ ...texts, ...pinned }).every(isInside)) folder = split(folder.slice(0, -1)).folder;
  if (!Object.hasOwn(texts, file) && files.isTaken(file)) view.file = "";
  const shared = { scenario, files: texts, pinned, view, inputs: chosen(scenario) };
  return moved(shared, (path) => path.slice(folder.length));
}

/** @param {number} length */
function advice(length) {
  const isLocal = ["127.0.0.1", "localhost"].includes(location.hostname);
  const opening = "The reader needs a downtime workbench of their own, and";
  if (length > LONGEST_LINK) {
    return [`This project is too large for a link, so send it as a file. ${opening} drops the file on it.`];
  }
  return [
    isLocal
      ? `This address works only on your computer. ${opening} pastes the link on its opening page.`
      : "Whoever opens this link sees the same answer, and can move the sliders on a copy of their own.",
    length > LONGEST_IN_CHAT && "Some chat programs cut a link this long. The file is safer there.",
  ];
}

/** @param {string} link */
async function copy(link) {
  await navigator.clipboard.writeText(link);
  fill(part("share"), "Copied");
  setTimeout(() => fill(part("share"), "Share"), 2000);
}

export async function share() {
  const shared = await gather();
  // Under `serve`, the rest of the address holds the token.
  const link = location.origin + location.pathname + (await pack(shared));
  const box = make("input", { value: link, readOnly: true, onfocus: () => box.select() });
  const holds = `It holds the whole text of ${new Intl.ListFormat("en-GB").format(Object.keys(shared.files))}.`;
  const isLinkable = link.length <= LONGEST_LINK;
  const contents = [
    ...advice(link.length).map((words) => words && make("p", {}, words)),
    isLinkable && make("label", {}, "Link", box),
    make("p", { className: "hint" }, holds),
  ];
  /** @type {Parameters<typeof showDialog>[2]} */
  const actions = [
    ["Copy the link", () => copy(link)],
    ["Download as a file", () => handOver(split(shared.scenario).stem + ENDING, new Blob([link]))],
  ];
  await showDialog("Share", contents, isLinkable ? actions : actions.slice(1));
}
