import assert from "node:assert/strict";

import { scene } from "./support.js";

scene("the systems are compared with one click", async ({ page, press, says }) => {
  await press(/Compare the systems/);
  await says(/xanathar/i);
  assert.ok((await page.locator("#report svg:visible").count()) > 0);
});

const ANSWERS = {
  Compare: "downtime compare jobs.md",
  Sweep: /5 gp a week.*15 gp a week/,
  Tune: /wage to 14 gp/,
  Best: "20 gp a week",
  Audit: "downtime audit jobs.md",
  Trace: "One trial",
};

for (const [name, answer] of Object.entries(ANSWERS)) {
  scene(`${name} answers for the open scenario`, async ({ press, tab, says }) => {
    await press("jobs.toml");
    await tab(name);
    await says(answer);
  });
}
