import assert from "node:assert/strict";

import { RULES, VEX, savedText, scene } from "./support.js";

const CAST = `[characters.Ann]
level = 2

[characters.Bo]
level = 3

# Ann's own.
[strategies.village]
characters = ["Ann"]
steps = ["jobs.sweep_floors"]

[strategies.city]
characters = ["Bo"]
steps = [{ do = "jobs.sweep_floors", with = { place = "city" } }]

[[targets]]
strategy = "village"
character = "Ann"
expect = "gold_per_week >= 5 gp"
`;

const RISKY = `\`\`\`downtime
stock pelt
failure bitten
activity trap for income
  option snares = level from 1 to 9
  option risk = 50% from 0% to 100%
  spend 1 week
  earn snares * 1 gp + pelt * 100 gp
  if chance(risk): tally bitten
activity sell_pelt
  requires level >= 3 and proficient(nature)
  use 2 of pelt
  spend 1 day
  earn 9 gp
\`\`\`
`;

const fold = (page, name) => page.locator("details.group").filter({ has: page.locator("summary", { hasText: name }) });

async function unfold(page, name) {
  const group = fold(page, new RegExp(`^${name}$`));
  if ((await group.getAttribute("open")) === null) await group.locator("summary").click();
  return group;
}

async function type(box, text) {
  await box.fill(text);
  await box.press("Enter");
}

async function openTrapping({ write, press }, characters = "") {
  await write("woods.md", RISKY);
  await write("jobs.toml", `${characters}[strategies.trapping]\nsteps = ["woods.trap"]\n`);
  await press("jobs.toml");
}

scene("a new name keeps its place, and follows into every cast and target", async (user) => {
  const { page, press, write, says } = user;
  await write("jobs.toml", CAST);
  await press("jobs.toml");
  for (const [old, name] of [
    ["Ann", "Cy the Bold"],
    ["village", "At home"],
  ]) {
    await (await unfold(page, old)).getByRole("button", { name: "Rename" }).click();
    await type(page.getByRole("dialog").getByLabel("Name"), name);
    await says(name);
  }
  const expected = CAST.replace("characters.Ann", 'characters."Cy the Bold"').replaceAll('"Ann"', '"Cy the Bold"');
  assert.equal(
    await savedText(user),
    expected.replace("ies.village", 'ies."At home"').replace('"village"', '"At home"'),
  );
});

scene("a new character follows a strategy, and one who is removed takes only their own cases", async (user) => {
  const { page, press, write, says } = user;
  await write("jobs.toml", CAST);
  await press("jobs.toml");
  await press("Add a character");
  await says("Newcomer");
  await (await unfold(page, "Ann")).getByRole("button", { name: "Remove this character" }).click();
  await fold(page, /^village$/).waitFor({ state: "detached" });
  assert.equal(await page.evaluate(() => document.activeElement.id), "add-character");
  const text = await savedText(user);
  assert.match(text, /characters = \["Bo", "Newcomer"\]/);
  assert.doesNotMatch(text, /Ann|village|targets/);
  await says("20 gp");
});

scene("a stock, a price, a target and a background step are set in the form", async (user) => {
  const { page, press, says } = user;
  await openTrapping(user);
  await page.getByLabel("Starts with").selectOption("pelt");
  await says("101 gp a week");
  await page.getByLabel("Charge for").selectOption("bitten");
  await type(page.getByLabel("Bitten", { exact: true }), "20 gp");
  await says(/9[01][.\d]* (± [\d.]+ )?gp a week/);
  await press("Add a target");
  await type(page.getByLabel("Expect"), "gold_per_week >= 500 gp");
  await page.getByLabel("Runs").selectOption("In the background");
  assert.match(
    await savedText(user),
    /background = true[^]*expect = "gold_per_week >= 500 gp"|500 gp[^]*background = true/,
  );
});

scene("a default that differs by character is shown as each one's own", async (user) => {
  await openTrapping(user, "[characters.Ann]\nlevel = 2\n[characters.Bo]\nlevel = 3\n");
  const box = user.page.getByLabel("Snares, typed");
  assert.deepEqual([await box.inputValue(), await box.getAttribute("placeholder")], ["", "Each character's best"]);
});

scene("a bad value is explained at its box, which Undo puts back", async (user) => {
  const { page, press, tab, says } = user;
  await openTrapping(user);
  const box = page.getByLabel("Risk, typed");
  await type(box, "150%");
  await page.locator("#form .field", { has: box }).locator(".wrong").waitFor();
  await press("Undo");
  await says("1 gp a week");
  await page.locator("#form .wrong").waitFor({ state: "detached" });
  assert.equal(await box.inputValue(), "50%");
  await tab("Sweep");
  await type(page.getByLabel("Over", { exact: true }), "2 to lots");
  await page.locator("#ask-inputs .wrong").waitFor();
  await type(page.getByLabel("Over", { exact: true }), "2-8");
  await says("8 gp");
  await page.reload();
  await says("8 gp");
  assert.equal(await page.getByLabel("Over", { exact: true }).inputValue(), "2-8");
});

scene("a trace is read a page at a time", async ({ press, tab, says }) => {
  await press(/Does fishing pay/);
  await tab("Trace");
  await says(/page 1 of/);
  await press("Next");
  await says(/page 2 of|last of 2/);
});

scene("a trace has no page before its first, nor after its last", async ({ page, press, tab, says }) => {
  await press("jobs.toml");
  await tab("Trace");
  await says("One trial");
  await page.getByRole("button", { name: "Previous", disabled: true }).waitFor();
  const pages = Number(/page 1 of (\d+)/.exec(await page.locator("#report").textContent())?.[1] ?? 1);
  await type(page.getByLabel("Page", { exact: true }).or(page.locator(".stepper input")), String(pages));
  await page.getByRole("button", { name: "Next", disabled: true }).waitFor();
});

scene("a ruling that breaks the rule which reads it is explained at its own box", async (user) => {
  const { page, press, says, write } = user;
  const rules = RULES.replace("activity", 'ruling luck = 50%\n  because "A guess."\n\nactivity');
  await write("jobs.md", rules.replace("  earn", "  if chance(luck): tally tips\n  earn"));
  await press("jobs.toml");
  await says("10 gp a week");
  await type(page.getByLabel("Luck, typed"), "150%");
  await page.locator("#form .field", { hasText: /^Luck.*from 0 to 100%/ }).waitFor();
  assert.equal(await page.locator("#form .wrong").count(), 1);
  await type(page.getByLabel("Luck, typed"), "100%");
  await page.locator("#form .wrong").waitFor({ state: "detached" });
});

scene("any activity is given what it needs, and says so", async ({ page, press, says }) => {
  await page.getByLabel("Rulebook").selectOption({ label: "Xanathar's Guide" });
  await page.getByLabel("Activity").selectOption("Sell magic item");
  await press("Try it");
  await says(/cannot be tried without 1 .*item/i);
});

scene("a house rule is tried on the open activity and character", async (user) => {
  const { page, press, tab, write, shows, saved, read } = user;
  await write("jobs.toml", '[characters.Vex]\nstr = 18\n[strategies.ring]\nsteps = ["xanathar.pit_fighting"]\n');
  await press("jobs.toml");
  await tab("Text");
  await page.getByLabel("File", { exact: true }).selectOption("xanathar (built in)");
  await press("Make a house rule");
  await press("Start");
  await shows("my_rules.md", "##### Purses");
  await press("Save");
  await page.getByRole("dialog").getByRole("button", { name: "Save" }).click();
  await saved();
  assert.match(await read("my_rules.toml"), /Vex\]\nstr = 18[^]*xanathar\.pit_fighting[^]*my_rules\.pit_fighting/);
});

scene("a house rule for a scenario in a folder is tried on its character too", async (user) => {
  const { page, press, tab, says, shows, write } = user;
  await write("arena/ring.toml", '[characters.Vex]\nstr = 18\n[strategies.ring]\nsteps = ["xanathar.pit_fighting"]\n');
  await page.reload();
  await press("arena/ring.toml");
  await says("a week");
  await tab("Text");
  await page.getByLabel("File", { exact: true }).selectOption("xanathar (built in)");
  await press("Make a house rule");
  await press("Start");
  await shows("arena/my_rules.md", "##### Purses");
  await page.getByLabel("File", { exact: true }).selectOption("arena/my_rules.toml");
  await shows("arena/my_rules.toml", /Vex\]str = 18.*yardstick = true/);
});

scene("a scenario and the files that it names are joined up, in either order", async ({ page, drop, says }) => {
  await page.getByRole("heading", { name: "Your files" }).waitFor();
  await drop({
    "mop.md": RULES,
    "mop.toml": '[characters.Vex]\nfoundry = "vex.json"\n[strategies.s]\nsteps = ["mop.sweep_floors"]\n',
  });
  await page.locator("#problems").filter({ hasText: "vex.json" }).waitFor();
  await drop("vex.json", VEX);
  await says("10 gp a week");
  assert.equal(await page.locator("details.group > summary").count(), 2);
});
