// The download menu.

import { complain } from "../dialog.js";
import { button, fill, make, part } from "../dom.js";
import { flush } from "../edits.js";
import { split } from "../names.js";
import { project } from "../project.js";
import { question } from "./inputs.js";
import { request } from "./request.js";
import { showSections } from "./sections.js";

/** @type {[format: string, label: string, ending: string][]} */
const FORMATS = [
  ["html", "Web page", ".html"],
  ["pdf", "PDF", ".pdf"],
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
  const href = URL.createObjectURL(await (await request(asked, format)).blob());
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function startDownloads() {
  const menu = /** @type {HTMLDetailsElement} */ (part("download"));
  const opener = /** @type {HTMLElement} */ (menu.firstElementChild);
  const close = () => {
    menu.open = false;
    opener.focus();
  };
  const items = FORMATS.map(([format, label, ending]) =>
    button(label, async () => {
      close();
      fill(opener, "Preparing…");
      await download(format, ending).catch(complain);
      fill(opener, "Download");
    }),
  );
  const sections = make("fieldset");
  fill(part("formats"), ...items, sections);
  menu.ontoggle = () => showSections(sections);
  menu.onkeydown = ({ key }) => void (key === "Escape" && close());
  addEventListener("pointerdown", (event) => (menu.open &&= event.composedPath().includes(menu)));
}
