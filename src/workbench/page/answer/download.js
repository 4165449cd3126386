// The download menu.

import { complain } from "../dialog.js";
import { button, fill, make, part } from "../dom.js";
import { flush } from "../edits.js";
import { handOver, offerProject } from "../exports.js";
import { inBrowser } from "../host.js";
import { split } from "../names.js";
import { project } from "../project.js";
import { question } from "./inputs.js";
import { request } from "./request.js";
import { showSections } from "./sections.js";

/** @type {[format: string, label: string, ending: string][]} */
const FORMATS = [
  ["html", "Web page", ".html"],
  ["pdf", "PDF", ".pdf"],
  ["png", "First chart as PNG", ".png"],
  ["markdown", "Markdown", ".md"],
  ["homebrewery", "Homebrewery", "-brew.md"],
  ["csv", "Figures as CSV", ".csv"],
  ["parquet", "Figures as Parquet", ".parquet"],
  ["json", "Figures as JSON", ".json"],
];

/**
 * @param {string} format
 * @param {string} ending
 */
async function download(format, ending) {
  await flush();
  const asked = question();
  if (!asked) return;
  const name = `${split(project.scenario).stem || "systems"}-${asked.ask === "run" ? "report" : asked.ask}${ending}`;
  handOver(name, await (await request(asked, format)).blob());
}

export function startDownloads() {
  const menu = /** @type {HTMLDetailsElement} */ (part("download"));
  const opener = /** @type {HTMLElement} */ (menu.firstElementChild);
  const close = () => {
    menu.open = false;
    opener.focus();
  };
  const items = FORMATS.filter(([format]) => !(inBrowser && format === "parquet")).map(([format, label, ending]) =>
    button(label, async () => {
      close();
      fill(opener, "Preparing…");
      await download(format, ending).catch(complain);
      fill(opener, "Download");
    }),
  );
  const own = button("Scenario and rules", () => {
    close();
    offerProject().catch(complain);
  });
  const sections = make("fieldset");
  fill(part("formats"), ...items, own, sections);
  menu.ontoggle = () => {
    own.hidden = !project.scenario;
    showSections(sections);
  };
  menu.onkeydown = ({ key }) => void (key === "Escape" && close());
  addEventListener("pointerdown", (event) => (menu.open &&= event.composedPath().includes(menu)));
}
