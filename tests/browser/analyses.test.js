import assert from "node:assert/strict";

import { scene } from "./support.js";

scene("the systems are compared with one click", async ({ page, press, says }) => {
  await press(/Compare the systems/);
  await says(/xanathar/i);
  assert.ok((await page.locator("#report svg:visible").count()) > 0);
});

scene("each tab asks its command about the open scenario", async ({ page, press, tab, says }) => {
  await press("jobs.toml");
  await tab("Sweep");
  await says(/5 gp.*15 gp/);
  await tab("Tune");
  await page.getByLabel("So that").fill("gold_per_week = 13 gp");
  await page.keyboard.press("Enter");
  await says(/wage.*13 gp/i);
  await tab("Best");
  await says(/20 gp a week/);
  await tab("Audit");
  await says("downtime audit jobs.md");
  await tab("Compare");
  await says("downtime compare jobs.md");
  await tab("Trace");
  await says("One trial");
});
