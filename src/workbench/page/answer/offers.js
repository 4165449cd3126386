// The buttons that keep an answer: as a house rule, as a change to the scenario, or as a run of its own.

import { complain } from "../dialog.js";
import { button, make, part } from "../dom.js";
import { changeAll } from "../form/changes.js";
import { openNewRulebook, openScenario } from "../home/opening.js";
import { split } from "../names.js";
import { project } from "../project.js";
import { go } from "../route.js";

/** @import { Offer } from "../types.js" */

/** @param {Offer} offer */
async function take(offer) {
  if (offer.deed === "keep") await openNewRulebook(offer.name, { found: offer.found });
  else if (offer.deed === "show") openScenario(split(project.scenario).folder + offer.name, offer.text);
  else {
    changeAll(offer.changes);
    go({ ask: "run" });
  }
}

/** @param {Offer} offer */
function offerButton(offer) {
  const press = async () => {
    // The button is about to go, and a second click must not keep the answer twice.
    part("sheet").focus();
    made.disabled = true;
    await take(offer).catch(complain);
    enableOffers();
  };
  const made = button(offer.label, press, { title: offer.finding ?? "" });
  return made;
}

/**
 * Puts some buttons after the words that they are about: a minor point, a finding's section, or else the verdict.
 * @param {HTMLElement} buttons
 * @param {string | null} finding
 */
function place(buttons, finding) {
  const all = (/** @type {string} */ selector) => [...part("report").querySelectorAll(selector)];
  const point = all("li > strong").find(({ textContent }) => textContent === `${finding}.`);
  let last = all("article > h3").find(({ textContent }) => textContent === finding);
  while (last?.nextElementSibling?.matches("p, aside")) last = last.nextElementSibling;
  if (last) last.after(buttons);
  else if (point) point.parentElement?.append(buttons);
  else all(".lead").at(-1)?.after(buttons);
}

/** @param {Offer[]} offers */
export function showOffers(offers) {
  for (const finding of new Set(offers.map((offer) => offer.finding))) {
    const buttons = offers.filter((offer) => offer.finding === finding).map(offerButton);
    place(make("div", { className: "actions offers" }, ...buttons), finding);
  }
  enableOffers();
}

/** An answer that is out of date may be about other rules than those that are open. */
export function enableOffers() {
  const isCurrent = part("bench").dataset.state === "done";
  for (const each of part("report").querySelectorAll(".offers button")) each.toggleAttribute("disabled", !isCurrent);
}
