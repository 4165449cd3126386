// The form's strategies, with a control for each option of each step.

import { button, make } from "../dom.js";
import { usualGoal } from "../measures.js";
import { same, words } from "../names.js";
import { project } from "../project.js";
import { askForActivity, rulebookIn, stepOf } from "./activities.js";
import { END, change, changeAll, freeName, isNameTaken } from "./changes.js";
import { chips } from "./chips.js";
import { folds, group } from "./controls.js";
import { bound, optional, remover, renamer, written, writtenNames } from "./keys.js";

/** @import { Activity, Path, Strategy } from "../types.js" */

/**
 * @param {string} title
 * @param {Strategy | undefined} like The menu starts on this one's rulebook, or else on the scenario's own.
 * @param {(activity: Activity) => unknown} take
 */
function choose(title, like, take) {
  const own = project.files.slice(1).flatMap((file) => rulebookIn(file, project.neighbours) ?? []);
  const first = like?.steps[0]?.action.split(".")[0] ?? own[0]?.name;
  return askForActivity(title, [...project.neighbours, ...project.library.rulebooks], first, take);
}

/** @param {Activity[]} activities Each gets a strategy of its own. */
export function addStrategies(activities) {
  const added = activities.map((activity) => {
    const plain = words(activity.name);
    const name = freeName(
      "strategies",
      isNameTaken("strategies", plain) ? `${plain}, ${words(activity.rulebook)}` : plain,
    );
    folds.set(`strategies/${name}`, true);
    return { path: ["strategies", name], value: { steps: [stepOf(activity)] } };
  });
  changeAll(added);
}

/** @param {Strategy[]} all */
export function strategies(all) {
  const add = (/** @type {Activity} */ activity) => addStrategies([activity]);
  const adder = button("Add a strategy", () => choose("Add a strategy", all.at(-1), add), { id: "add-strategy" });
  return [...all.map((each) => strategy(each, all.length)), make("div", { className: "actions" }, adder)];
}

/**
 * Who follows a strategy, which is everyone unless it says.
 * @param {Path} path
 */
function cast(path) {
  const [all, listed] = [project.form?.characters.map(({ name }) => name) ?? [], writtenNames(path)];
  const own = all.filter((name) => listed.length === 0 || listed.some((other) => same(name, other)));
  const names = { own, inherited: [], offered: all.filter((name) => !own.includes(name)) };
  const set = (/** @type {string[]} */ names) => change(path, names.length % all.length > 0 ? names : null);
  return all.length > 1 ? [chips(path.join("/"), "Followed by", names, set)] : [];
}

/**
 * @param {Strategy} strategy
 * @param {number} among
 */
function strategy({ name, steps }, among) {
  const path = ["strategies", name];
  /** @type {HTMLElement[]} */
  const parts = steps.map(({ action, options }, place) => {
    const step = [...path, "steps", place];
    const [book = "", activity = ""] = action.split(".").map(words);
    const order = steps.length > 1 ? `${place + 1}. ` : "";
    return make(
      "fieldset",
      {},
      make(
        "h3",
        {},
        order + activity,
        make("small", {}, book),
        steps.length > 1 && remover("Remove", step, `${path.join("/")}:add`),
      ),
      ...options.map((option) => bound([...step, "with", option.name], option)),
      optional([...step, "times"], "Attempts", "No limit"),
      optional([...step, "when"], "Only when", "Always"),
      bound([...step, "background"], {
        name: "Runs",
        value: written([...step, "background"]) === true ? "true" : "",
        choices: ["", "true"],
        labels: { "": "In the character's own time", true: "In the background" },
      }),
    );
  });
  parts.unshift(...cast([...path, "characters"]));
  const addStep = () =>
    choose("Add a step", { name, steps }, (activity) => change([...path, "steps", END], stepOf(activity)));
  const actions = make(
    "div",
    { className: "actions" },
    button("Add a step", addStep, { className: "link", id: `${path.join("/")}:add` }),
    renamer("strategies", name),
    among > 1 && remover("Remove this strategy", path, "add-strategy"),
  );
  const until = optional([...path, "until"], "Stop once", `Such as ${usualGoal()}`);
  const value = String(written([...path, "play"]) ?? "written").toLowerCase();
  const labels = { written: "As written", best: "Best play" };
  const play = bound([...path, "play"], { name: "Choices", value, choices: Object.keys(labels), labels });
  const hasAim = value === "best" || written([...path, "aim"]) !== undefined;
  const aim = hasAim ? [optional([...path, "aim"], "Aim", "Such as least days")] : [];
  const yardstick = bound([...path, "yardstick"], {
    name: "Yardstick",
    value: String(written([...path, "yardstick"]) ?? false),
    choices: ["false", "true"],
    labels: { false: "No", true: "Measure the others against it" },
  });
  return group(
    path.join("/"),
    name,
    among === 1,
    ...parts,
    until,
    play,
    ...aim,
    ...(among > 1 ? [yardstick] : []),
    actions,
  );
}
