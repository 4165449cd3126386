// Choosing an activity from any rulebook.

import { showDialog } from "../dialog.js";
import { fill, make } from "../dom.js";
import { split, words } from "../names.js";

/** @import { Activity, Rulebook } from "../types.js" */

/**
 * An income goes on until the horizon, and anything else is tried once.
 * @param {Activity} activity
 */
export function stepOf({ rulebook, name, purposes }) {
  return { do: `${rulebook}.${name}`, times: purposes.includes("income") ? null : 1 };
}

/**
 * The one of these rulebooks that a file holds.
 * @param {string} file
 * @param {Rulebook[]} rulebooks
 */
export function rulebookIn(file, rulebooks) {
  const bare = (/** @type {string} */ name) => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  return rulebooks.find(({ name }) => bare(name) === bare(split(file).stem));
}

/**
 * @param {Rulebook[]} rulebooks
 * @param {string} [first] The rulebook to start on.
 */
export function activityPicker(rulebooks, first) {
  const usable = rulebooks.filter((book) => book.activities.length > 0);
  const books = make(
    "select",
    {},
    ...usable.map(({ name, title }) => make("option", { selected: name === first }, title)),
  );
  const [activities, about] = [make("select"), make("p", { className: "hint" })];
  const offered = () => usable[books.selectedIndex]?.activities ?? [];
  const chosen = () => /** @type {Activity} */ (offered()[activities.selectedIndex]);
  const explain = () => fill(about, chosen().about);
  const list = () => {
    fill(activities, ...offered().map(({ name }) => make("option", {}, words(name))));
    explain();
  };
  [books.onchange, activities.onchange, books.ariaLabel, activities.ariaLabel] = [
    list,
    explain,
    "Rulebook",
    "Activity",
  ];
  list();
  return { chosen, fields: [make("label", {}, "Rulebook", books), make("label", {}, "Activity", activities)], about };
}

/**
 * @param {string} title
 * @param {Rulebook[]} rulebooks
 * @param {string | undefined} first
 * @param {(activity: Activity) => unknown} take
 */
export function askForActivity(title, rulebooks, first, take) {
  const { chosen, fields, about } = activityPicker(rulebooks, first);
  return showDialog(title, [...fields, about], [["Add", () => take(chosen())]]);
}
