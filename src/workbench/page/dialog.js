// A question that must be answered before anything else.

import { problemsOf } from "./api.js";
import { button, fill, ignoreDoubleClicks, make } from "./dom.js";
import { problemCards } from "./problems.js";

/** @import { Child } from "./dom.js" */

/**
 * The first action is the main one. If an action throws, the dialog stays open and says why.
 * @param {string} title
 * @param {Child[]} contents
 * @param {[label: string, act: () => unknown][]} actions
 * @returns {Promise<boolean>} Whether an action was carried out.
 */
export function showDialog(title, contents, actions) {
  const faults = make("div", { role: "alert" });
  const dialog = make("dialog", { ariaLabel: title });
  let busy = false;
  const buttons = actions.map(([label, act], place) => {
    const attempt = async () => {
      if (busy || !dialog.open) return;
      busy = true;
      try {
        await act();
        dialog.close("done");
      } catch (error) {
        fill(faults, ...problemCards(problemsOf(error)));
      }
      busy = false;
    };
    return button(label, attempt, { className: place === 0 ? "primary" : "" });
  });
  const leave = button(actions.length > 0 ? "Cancel" : "Close", () => dialog.close());
  fill(dialog, make("h2", {}, title), ...contents, faults, make("div", { className: "actions" }, ...buttons, leave));
  dialog.onkeydown = (event) => {
    if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
    event.preventDefault();
    buttons[0]?.click();
  };
  // The second click of the double click that opened it is not an answer.
  ignoreDoubleClicks(dialog);
  document.body.append(dialog);
  dialog.showModal();
  // After Back, its question would be about a scenario that is no longer open.
  addEventListener("hashchange", () => dialog.close(), { once: true });
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "done");
    };
  });
}

/** One that has been answered stays in the page for a moment, and must not swallow a key or a paste. */
export const isAsking = () => document.querySelector("dialog[open]") !== null;

/** @param {unknown} error */
export function complain(error) {
  return showDialog("That did not work", problemCards(problemsOf(error)), []);
}

/** @param {() => unknown} act */
export const guarded = (act) => () => Promise.resolve().then(act).catch(complain);
