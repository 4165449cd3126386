// The text pane: the scenario, the user's own rulebooks and, to read, the built-in ones.

import { call } from "../api.js";
import { ask, complain } from "../dialog.js";
import { fill, make, part } from "../dom.js";
import * as files from "../files.js";
import { askForOwnRules } from "../home/own-rules.js";
import { split } from "../names.js";
import { changed, on, project } from "../project.js";
import { go, route } from "../route.js";

/** @import { Place, Problem } from "../types.js" */

/** Loaded when it is first shown, since it is most of the page's weight. @type {Promise<import("./view.js").Editor>} */
let loading;
let path = "";
let timer = 0;
/** @type {Problem[]} */
let marked = [];
/** A pause in typing this long starts a run. */
const PAUSE_MS = 200;

const editor = () => (loading ??= import("./view.js").then(({ Editor }) => new Editor(part("editor"), typed)));
const isBuiltIn = (/** @type {string} */ file) => !project.files.includes(file);

function offered() {
  const builtIn = project.library.rulebooks.filter(({ name }) => project.form?.rulebooks.includes(name));
  const others = builtIn.filter(({ name }) => !project.files.some((file) => split(file).stem === name));
  return [...project.files, ...others.map(({ name }) => `rulebooks/${name}.md`)];
}

/**
 * @param {string} file
 * @param {string} text
 */
function typed(file, text) {
  files.write(file, text);
  // Undo in the form would throw this typing away.
  if (file === project.scenario) project.history = [];
  clearTimeout(timer);
  timer = setTimeout(() => changed(0), PAUSE_MS);
}

async function showFile() {
  const choices = offered();
  const file = choices.find((each) => each === route().file) ?? project.scenario;
  if (route().pane !== "text" || !file || route().scenario !== project.scenario) return;
  path = file;
  const builtIn = isBuiltIn(file);
  const [view, loaded] = await Promise.all([
    editor(),
    builtIn ? call("builtin", { name: split(file).stem }) : files.load(file),
  ]);
  if (path !== file) return;
  const own = builtIn ? undefined : files.get(file);
  view.show(file, (own ?? loaded).text, builtIn);
  view.mark(marked);
  const label = (/** @type {string} */ each) => (isBuiltIn(each) ? `${split(each).stem} (built in)` : each);
  fill(
    part("editor-file"),
    ...choices.map((each) => make("option", { value: each, selected: each === file }, label(each))),
  );
  part("house-rule").hidden = !builtIn;
  part("discard").hidden = !own || !files.isEdited(own) || !own.base;
  fill(
    part("editor-hint"),
    builtIn ? "A built-in rulebook can only be read." : "Tab indents. To leave, press Esc and then Tab.",
  );
}

/** @param {Problem[]} problems */
export async function markProblems(problems) {
  marked = problems;
  (await loading)?.mark(problems);
}

/** @param {Place} place */
export async function visit(place) {
  go({ pane: "text", file: place.file });
  await showFile();
  if (path === place.file) (await editor()).select(place);
}

function discard() {
  const revert = async () => {
    files.write(path, files.get(path)?.base ?? "");
    await showFile();
    changed(0);
  };
  return ask(`Discard your changes to ${path}?`, [], [["Discard", revert]]);
}

export function startTextPane() {
  const refresh = () => showFile().catch(complain);
  on("described", refresh);
  on("filed", refresh);
  part("editor-file").onchange = ({ target }) => target instanceof HTMLSelectElement && go({ file: target.value });
  addEventListener("routed", refresh);
  part("discard").onclick = discard;
  part("house-rule").onclick = () => askForOwnRules({ extending: split(path).stem });
}
