import assert from "node:assert/strict";

import { scene, served } from "./support.js";

scene("the first click gives a chart on the first screen", async ({ page, press, says }) => {
  await press(/Does fishing pay/);
  await says("a week");
  const { y } = await page.locator("#report svg:visible").first().boundingBox();
  assert.ok(y < 400, `the chart starts ${y} pixels down`);
});

scene("the answer follows a slider and a menu, and Undo takes each back", async ({ page, press, says }) => {
  await press("jobs.toml");
  await says(/\b10 gp a week/);
  const slider = page.getByRole("slider", { name: "Wage" });
  await slider.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await slider.boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width, y + height / 2, { steps: 8 });
  await says(/\b15 gp a week/);
  await page.mouse.up();
  await page.getByLabel("Place").selectOption("city");
  await says(/\b30 gp a week/);
  await press("Undo");
  await says(/\b15 gp a week/);
  await press("Undo");
  await says(/\b10 gp a week/);
});

served("a newer request cancels one that would never end", async ({ page, press, says }) => {
  await press(/Does fishing pay/);
  const trials = page.getByRole("textbox", { name: "Trials" });
  const endless = page.waitForRequest(
    (sent) => /= 1000000000000/.test(sent.postData()) && /"job":"ask"/.test(sent.postData()),
  );
  await trials.fill("1000000000000");
  await trials.press("Enter");
  const request = await endless;
  await trials.fill("1234");
  await trials.press("Enter");
  await says("1,234");
  assert.match(request.failure().errorText, /ABORTED/);
});

scene("a pinned result shares a chart with the next", async ({ page, press, says }) => {
  await press("jobs.toml");
  await says("10 gp a week");
  await press("Pin");
  await page.getByRole("button", { name: "Unpin" }).waitFor();
  await page.getByLabel("Place").selectOption("city");
  await says("Before and after");
  const chart = await page.locator("#report svg:visible").first().textContent();
  for (const words of ["Before", "After", "10 gp", "20 gp"]) assert.ok(chart.includes(words), `${words} in ${chart}`);
});

scene("a report downloads with a click", async ({ press, says, fetched, openDownloads }) => {
  await press("jobs.toml");
  await says("10 gp a week");
  for (const [label, name, start] of [
    ["PDF", "jobs-report.pdf", "%PDF"],
    ["First chart as PNG", "jobs-report.png", "\x89PNG"],
    ["Web page", "jobs-report.html", "<!doctype"],
  ]) {
    await openDownloads();
    const [given, bytes] = await fetched(() => press(label));
    assert.deepEqual([given, bytes.toString("latin1", 0, start.length)], [name, start]);
  }
});

scene("a download has only the sections that are ticked", async ({ page, press, says, fetched, openDownloads }) => {
  await press("jobs.toml");
  await says("Method");
  await openDownloads();
  await page.getByRole("checkbox", { name: "Method" }).uncheck();
  await page.getByRole("checkbox", { name: "Appendix" }).check();
  const report = String((await fetched(() => press("Markdown")))[1]);
  assert.ok(report.includes("## Appendix 1") && !report.includes("## Method"), report);
});

scene("an activity is picked from a form, and another is set beside it", async ({ page, press, says }) => {
  await page.getByLabel("Activity").waitFor();
  await press("Try it");
  await page.getByRole("button", { name: "Add a strategy" }).click();
  await page.getByRole("dialog").getByLabel("Rulebook").selectOption("Odd jobs");
  await press("Add");
  await says("Sweep floors");
});
