import assert from "node:assert/strict";

import { RULES, SCENARIO, saveNew, savedText, scene } from "./support.js";

/** Weaving and selling pays far more than farming, which is both the best play and a money loop. */
const VILLAGE = `\`\`\`downtime
stock basket

activity farm for income
  spend 1 week
  earn 2d6 gp

activity weave
  spend 1 day costing 1 gp
  gain basket

activity sell
  use basket
  spend 1 day
  earn 3d10 gp
\`\`\`
`;

const FARMING = '[strategies.farming]\nsteps = ["village.farm"]\n';

const report = (page) => page.locator("#report").textContent();

async function openVillage({ write, press, tab }, ask) {
  await write("village.md", VILLAGE);
  await write("jobs.toml", FARMING);
  await press("jobs.toml");
  await tab(ask);
}

const pays = (run, file) =>
  JSON.parse(run("run", file, "--exact", "--json")).cases.map((it) => it.gold_per_week.mean.toFixed(2));

scene("a tuned ruling is kept as a house rule beside its original, and replaces no file", async (user) => {
  const { page, press, tab, says, write, read, run } = user;
  await write("tuned_wage.md", "# Mine\n");
  await write("jobs.toml", `${SCENARIO}[rulings]\nwage = "6 gp"\n`);
  await page.reload();
  await press("jobs.toml");
  await tab("Tune");
  await press("Keep as a house rule");
  await user.shows("tuned_wage_2.md", "ruling wage = 14 gp");
  await says(/House rule[^]*14 gp/);
  await saveNew(user);
  await user.saved();
  assert.deepEqual(pays(run, "tuned_wage_2.toml"), ["6.00", "14.00"]);
  assert.match(await read("tuned_wage_2.toml"), /Original\]\n.*\nyardstick = true/);
  assert.deepEqual([await read("tuned_wage.md"), await read("jobs.md")], ["# Mine\n", RULES]);
});

scene("a tuned option, which no house rule can hold, is used in the scenario", async (user) => {
  const { page, press, tab, says } = user;
  await press("jobs.toml");
  await tab("Tune");
  await page.getByLabel("Vary", { exact: true }).selectOption("place");
  await page.getByLabel("Target", { exact: true }).fill("gold_per_week = 20 gp");
  await page.keyboard.press("Enter");
  await says(/Set place to city/i);
  assert.doesNotMatch(await report(page), /house rule/);
  await press("Use it in this scenario");
  await says(/earns 20 gp a week/);
  await press("Undo");
  await says(/earns 10 gp a week/);
});

scene("the best strategy joins the scenario, which runs to the same figures", async (user) => {
  const { page, press, says, run } = user;
  await openVillage(user, "Best");
  await says(/weave, then sell/);
  assert.equal(await page.locator("#report pre").count(), 0);
  const [found] = JSON.parse(run("best", "jobs.toml", "--json")).searches[0].ranking;
  await press("Add the best strategy");
  await page.getByRole("tab", { name: "Result", selected: true }).waitFor();
  await says(/farming/i);
  await savedText(user);
  const [farming, best] = JSON.parse(run("run", "jobs.toml", "--json")).cases;
  assert.deepEqual([farming.strategy, best.gold], ["farming", found.gold]);
});

scene("a finding shows its run, and its cure is kept as a house rule", async (user) => {
  const { page, press, says, run } = user;
  await openVillage(user, "Audit");
  await says(/pays 54\.2 gp a week/);
  const [{ cure }] = JSON.parse(run("audit", "village.md", "--json")).findings;
  assert.doesNotMatch(await report(page), /downtime (run|audit)|run this|save this/);
  await press("Show its run");
  await says(/A money loop: weave[^]*earns 54(\.\d)? gp a week/);
  await page.goBack();
  await press("Keep the cure as a house rule");
  await user.shows("mended_weave.md", cure.edits[0].new);
  await saveNew(user);
  await user.saved();
  assert.deepEqual(pays(run, "mended_weave.toml"), ["54.25", cure.result.gold_per_week.mean.toFixed(2)]);
});

scene("an answer that is out of date cannot be kept", async ({ page, press, tab, says, hold }) => {
  await press("jobs.toml");
  await tab("Tune");
  await says("14 gp");
  await hold("work");
  await page.getByRole("slider", { name: /wage/i }).press("End");
  await page.getByRole("button", { name: "Keep as a house rule", disabled: true }).waitFor();
});
