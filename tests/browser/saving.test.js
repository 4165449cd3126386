import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { realpath } from "node:fs/promises";

import { BREW, RICHER, RULES, SCENARIO, VEX, retype, scene, served } from "./support.js";

const problem = (page) => page.locator("#problems .problem:not(.warning)").first().waitFor();

scene("Save writes a dropped character although a rule has a typo", async (user) => {
  const { page, press, says, drop, saved, read } = user;
  await press(/Test my own rules/);
  await page.getByLabel("Paste your brew").fill(BREW);
  await press("Start");
  await says("3 gp a week");
  await drop("vex.json", VEX);
  await says("Vex");
  const broken = BREW.replace("spend", "spnd");
  await retype(page, "my_rules.md", broken);
  await page.reload();
  await problem(page);
  await press("Save");
  await page.getByLabel("File name").fill("busking");
  await page.keyboard.press("Enter");
  await saved();
  assert.deepEqual([await read("vex.json"), await read("my_rules.md")], [VEX, broken]);
  assert.match(await read("busking.toml"), /vex\.json/);
});

for (const [slip, broken] of [
  ["is not TOML", `${SCENARIO}[`],
  ["misspells its heading and its rulebook", SCENARIO.replace("strategies", "stratgies").replace("jobs.", "jbos.")],
]) {
  scene(`Save writes a rulebook's edits although the scenario ${slip}`, async ({ page, press, says, saved, read }) => {
    await press("jobs.md");
    await retype(page, "jobs.md", RICHER);
    await says("12 gp a week");
    await retype(page, "jobs.toml", broken);
    await page.reload();
    await problem(page);
    await press("Save");
    await saved();
    assert.deepEqual([await read("jobs.md"), await read("jobs.toml")], [RICHER, broken]);
  });
}

scene("a file that cannot be saved does not hold back the others", async ({ page, press, read }) => {
  await press("jobs.md");
  await retype(page, "jobs.md", RICHER);
  await retype(page, "jobs.toml", "# Nothing yet");
  await press("Save");
  await page.getByRole("dialog").filter({ hasText: "is not a scenario" }).waitFor();
  assert.deepEqual([await read("jobs.md"), await read("jobs.toml")], [RICHER, SCENARIO]);
  assert.equal(await page.locator("#file-state").textContent(), "Not saved");
});

scene("Save leaves another scenario's drafts alone, and will not take their names", async (user) => {
  const { page, press, says, home, drop, saved, read, shows, tab } = user;
  await press("jobs.md");
  await retype(page, "jobs.md", RICHER);
  await drop("mine.toml", SCENARIO.replace("Does sweeping", "Does my plan"));
  await says("Does my plan pay?");
  await home();
  await press(/Does fishing pay/);
  await press("Save");
  await page.getByLabel("File name").fill("mine");
  await page.keyboard.press("Enter");
  await page.getByRole("dialog").filter({ hasText: "is there already" }).waitFor();
  await page.getByLabel("File name").fill("angling");
  await page.keyboard.press("Enter");
  await saved();
  assert.equal(await read("jobs.md"), RULES);
  await home();
  await press("mine.toml");
  await tab("Text");
  await shows("mine.toml", "Does my plan pay?");
});

scene("an edit survives a second tab, and each tab follows the other", async (user) => {
  const { page, press, says, saved, shows, server, newTab, read } = user;
  const second = await newTab(server.address);
  await second.page.getByRole("button", { name: "jobs.md", exact: true }).waitFor();
  await press("jobs.md");
  await retype(page, "jobs.md", RICHER);
  await second.page.getByText("Not saved").waitFor();
  await second.press("jobs.md");
  await second.shows("jobs.md", "wage = 12 gp");
  await page.reload();
  await says("12 gp a week");
  assert.equal(await page.locator("#file-state").textContent(), "Not saved");

  await retype(second.page, "jobs.md", RULES.replace("10 gp", "14 gp"));
  await shows("jobs.md", "wage = 14 gp");
  await says("14 gp a week");
  await second.press("Save");
  await saved();
  await says("14 gp a week");
  assert.match(await read("jobs.md"), /wage = 14 gp/);
});

scene("Ctrl-Z brings back a brew after a look at another file", async ({ page, press, says, shows }) => {
  await press(/Test my own rules/);
  await page.getByLabel("Paste your brew").fill(BREW);
  await press("Start");
  await says("3 gp a week");
  await page.getByLabel("Text of my_rules.md").press("ControlOrMeta+a");
  await page.keyboard.press("Delete");
  await problem(page);
  await page.getByLabel("File", { exact: true }).selectOption("my_rules.toml");
  await shows("my_rules.toml", "strategies");
  await page.getByLabel("File", { exact: true }).selectOption("my_rules.md");
  await page.getByLabel("Text of my_rules.md").press("ControlOrMeta+z");
  await says("3 gp a week");

  await retype(page, "my_rules.md", "Oops");
  await page.reload();
  await press("Discard changes");
  await press("Discard");
  await says("3 gp a week");
});

scene("a pasted brew is still there after Esc and a reload, until it is used", async ({ page, press, says, home }) => {
  const box = page.getByLabel("Paste your brew");
  await press(/Test my own rules/);
  await box.fill(BREW);
  await page.keyboard.press("Escape");
  await page.reload();
  await press(/Test my own rules/);
  assert.equal(await box.inputValue(), BREW);
  await press("Start");
  await says("3 gp a week");
  await home();
  await press(/Test my own rules/);
  assert.equal(await box.inputValue(), "");
});

served("the drafts that release 0.1.0 stored open whole, and are saved", async (user) => {
  const { page, press, says, saved, read, folder, run } = user;
  const scenario = `${SCENARIO}\n[characters.Vex]\nfoundry = "vex.json"\n`;
  const version = createHash("sha256").update(RULES).digest("hex").slice(0, 32);
  const drafts = {
    "jobs.md": { text: RICHER, base: RULES, version },
    "plan.toml": { text: scenario, base: SCENARIO, version: null },
    "vex.json": { text: VEX, base: "", version: null },
  };
  const prefix = `downtime:${await realpath(folder)}:`;
  const stored = Object.entries(drafts).map(([path, draft]) => [prefix + path, JSON.stringify(draft)]);
  await page.evaluate((entries) => entries.forEach((entry) => localStorage.setItem(...entry)), stored);
  await page.reload();
  await press("plan.toml");
  await says(/12 gp a week/);
  await press("Save");
  await page.getByLabel("File name").press("Enter");
  await saved();
  for (const [path, { text }] of Object.entries(drafts)) assert.equal(await read(path), text);
  assert.equal(JSON.parse(run("run", "plan.toml", "--json")).cases[0].character, "Vex");
});
