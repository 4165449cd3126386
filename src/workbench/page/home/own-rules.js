// Starting a rulebook: from a pasted brew, a template or a built-in rulebook.

import { Refusal } from "../api.js";
import { showDialog } from "../dialog.js";
import { make } from "../dom.js";
import * as files from "../files.js";
import { richText } from "../paste.js";
import { project } from "../project.js";
import * as storage from "../storage.js";
import { openNewRulebook } from "./opening.js";

/** What is in the box is stored under this name until it is used, however the dialog is left. */
const PASTED = "pasted brew";

const TEMPLATES = [
  ["check", "A check, and a table of payouts"],
  ["gathering", "A search, and a table of finds"],
  ["track", "A project with a progress track"],
];

/** @param {{ name?: string, brew?: string, extending?: string }} [given] */
export function askForOwnRules({ name = "my_rules", brew, extending } = {}) {
  const resumes = brew === undefined && !extending;
  // A house rule is tried on what the open scenario does.
  const actions = project.form?.strategies.flatMap(({ steps }) => steps).map(({ action }) => action) ?? [];
  const starts = [
    ...TEMPLATES.map(([template = "", label]) => ({ label, source: { template }, chosen: false })),
    ...project.library.rulebooks
      .filter((book) => book.activities.length > 0)
      .map((book) => ({
        label: `A house rule for ${book.title}`,
        source: { extends: actions.find((action) => action.startsWith(`${book.name}.`)) ?? book.name },
        chosen: book.name === extending,
      })),
  ];
  const pasted = make("textarea", {
    rows: 8,
    value: (resumes ? storage.read(PASTED) : brew) ?? "",
    spellcheck: false,
    placeholder: "From the Homebrewery, a web page, a word processor or a spreadsheet",
  });
  const start = make("select", {}, ...starts.map(({ label, chosen }) => make("option", { selected: chosen }, label)));
  const tidy = (/** @type {string} */ text) =>
    text
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, "_")
      .replace(/^_|_$/g, "");
  const free = (/** @type {string} */ text) => files.freeStem(tidy(text), [".md", ".toml"]);
  const named = make("input", { value: free(name), spellcheck: false });
  start.disabled = pasted.value.trim() !== "";
  pasted.oninput = () => {
    start.disabled = pasted.value.trim() !== "";
    storage.write(PASTED, pasted.value || null);
  };
  pasted.onpaste = (event) => {
    const text = richText(event);
    if (text === null) return;
    event.preventDefault();
    pasted.setRangeText(text, pasted.selectionStart, pasted.selectionEnd, "end");
    pasted.dispatchEvent(new Event("input"));
  };
  const begin = async () => {
    if (!tidy(named.value)) throw new Refusal([{ message: "the rulebook needs a name" }]);
    const source = start.disabled ? undefined : starts[start.selectedIndex]?.source;
    await openNewRulebook(free(named.value), source ?? { brew: pasted.value });
    if (storage.read(PASTED) === pasted.value) storage.write(PASTED, null);
  };
  const fields = [
    make("label", {}, "Paste your brew", pasted),
    make("label", {}, "Or start from", start),
    make("label", {}, "Name", named),
  ];
  return showDialog("Test my own rules", fields, [["Start", begin]]);
}
