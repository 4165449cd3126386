import assert from "node:assert/strict";

import { RULES, scene } from "./support.js";

scene("the systems are compared with one click", async ({ page, press, says }) => {
  await press(/Compare the systems/);
  await says(/xanathar/i);
  assert.ok((await page.locator("#report svg:visible").count()) > 0);
});

const ANSWERS = {
  Compare: /10 gp a week in Jobs/i,
  Sweep: /5 gp a week.*15 gp a week/,
  Tune: /wage to 14 gp/,
  Best: "20 gp a week",
  Audit: "Balance report: Odd jobs",
  Trace: "One trial",
};

for (const [name, answer] of Object.entries(ANSWERS)) {
  scene(`${name} answers for the open scenario`, async ({ press, tab, says }) => {
    await press("jobs.toml");
    await tab(name);
    await says(answer);
  });
}

for (const name of ["Audit", "Compare"]) {
  scene(`a ruling that is changed in Set-up applies to ${name}`, async ({ page, press, tab, says }) => {
    await press("jobs.toml");
    await tab(name);
    await says("20 gp");
    await page.getByRole("slider", { name: /wage/i }).press("End");
    await says("30 gp");
  });
}

scene("a built-in rulebook's ruling that is changed in Set-up applies to Audit", async ({ page, press, tab, says }) => {
  await press(/Does fishing pay/);
  const price = page.getByLabel("Fish price, typed");
  await price.fill("7 cp");
  await price.press("Enter");
  await tab("Audit");
  await says(/fish price.*7 cp/i);
});

scene("a refusal by the engine names the page's own input, and no flag", async ({ page, press, write }) => {
  await write("jobs.md", RULES.replace("1 week", "12 hours").replace(/earn .*/, "earn 10000d1000000 cp"));
  await press("jobs.toml");
  const problems = page.locator("[data-state=failed] #problems");
  await problems.filter({ hasText: "“Trials”" }).waitFor();
  assert.doesNotMatch(await problems.textContent(), /--/);
});
