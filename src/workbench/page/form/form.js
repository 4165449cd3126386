// The form: rebuilt from the scenario whenever that changes, without disturbing the user's hand.

import { fill, make, part } from "../dom.js";
import { words } from "../names.js";
import { on, project } from "../project.js";
import { characters } from "./characters.js";
import { bound, optional } from "./keys.js";
import { strategies } from "./strategies.js";

/** @import { Child } from "../dom.js" */
/** @import { Form } from "../types.js" */

/** What the form on the page was built from. */
let shown = "";
let pressed = false;

/**
 * @param {string} title
 * @param {Child[]} contents
 */
const section = (title, contents) => make("section", {}, make("h2", {}, title), ...contents);

/** @param {Form} form */
function sections(form) {
  const rulings = Object.entries(form.rulings).flatMap(([book, controls], _, all) => [
    all.length > 1 && make("h3", {}, words(book)),
    ...controls.map((control) => bound(["rulings", book, control.name], control)),
  ]);
  const settings = [
    optional(["title"], "Title", ""),
    optional(["horizon"], "Horizon", "Such as 52 weeks"),
    optional(["prices", "lifestyle"], "Living costs", "Such as modest, or 1 gp"),
    optional(["trials"], "Trials", form.trials.toLocaleString("en-GB")),
    optional(["seed"], "Seed", "1"),
  ];
  const leading = [
    rulings.length > 0 && section("Rulings", rulings),
    section("Characters", characters(form)),
    section("Strategies", strategies(form.strategies)),
  ];
  // With one strategy its options are the thing to try, and with many it is what they all share.
  return [...(form.strategies.length === 1 ? leading.reverse() : leading), section("Scenario", settings)];
}

function unready() {
  if (project.problems.length === 0) return [];
  return [make("p", { className: "hint" }, "The controls appear once the scenario has no errors."), ...strategies([])];
}

function render() {
  const wanted = JSON.stringify([project.scenario, project.form ?? project.problems.length]);
  if (pressed || wanted === shown) return;
  shown = wanted;
  const [pane, focused] = [part("form"), document.activeElement];
  const [hadFocus, { scrollTop }] = [pane.contains(focused), pane];
  // Removing a box that is being typed in would count as leaving it.
  if (hadFocus && focused instanceof HTMLInputElement) focused.onchange = null;
  fill(pane, ...(project.form ? sections(project.form) : unready()));
  pane.scrollTop = scrollTop;
  const again = hadFocus && focused ? document.getElementById(focused.id) : null;
  again?.focus({ preventScroll: true });
  if (focused instanceof HTMLInputElement && again instanceof HTMLInputElement && focused.type === "text") {
    if (focused.value !== focused.defaultValue) again.value = focused.value;
    again.setSelectionRange(focused.selectionStart, focused.selectionEnd);
  }
}

export function startForm() {
  on("described", render);
  part("form").addEventListener("pointerdown", ({ target }) => (pressed = !(target instanceof HTMLSelectElement)));
  for (const release of ["pointerup", "pointercancel"]) {
    addEventListener(release, () => {
      pressed = false;
      // The click that ends this press must find its button still there.
      setTimeout(render);
    });
  }
}
