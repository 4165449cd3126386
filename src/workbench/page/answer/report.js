// Puts a report on the page.

import { fill, part } from "../dom.js";

/** @param {string} html From the report writer, which escapes all that a user wrote. */
export function showReport(html) {
  const [sheet, holder] = [part("sheet"), part("report")];
  const { scrollTop } = sheet;
  holder.innerHTML = html;
  // A chart belongs on the first screen, since it is what a slider moves.
  const [lead, chart] = [holder.querySelector(".lead"), holder.querySelector("figure")];
  if (lead && chart && !holder.querySelector("h2 ~ .lead")) lead.after(chart);
  for (const link of holder.querySelectorAll("a")) {
    link.onclick = (event) => {
      event.preventDefault();
      document.getElementById(link.hash.slice(1))?.scrollIntoView();
    };
  }
  sheet.scrollTop = scrollTop;
  fill(part("peek"), lead?.textContent);
}
