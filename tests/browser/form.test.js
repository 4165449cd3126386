import assert from "node:assert/strict";

import { RULES, SCENARIO, retype, savedText, scene } from "./support.js";

const step = (times) => `{ do = "jobs.sweep_floors", times = ${times} }`;
const STEPS = `[strategies.sweeping]\nsteps = [${[1, 2, 3, 4].map(step).join(", ")}]\n`;

const attempts = (text) => [...text.matchAll(/times = (\d+)/g)].map(([, times]) => Number(times));

scene("a value typed while the form is rebuilt is applied, by Enter, by leaving or by Save", async (user) => {
  const { page, press, hold } = user;
  await press("jobs.toml");
  const box = (name) => page.getByLabel(`${name}, typed`);
  const finishes = [() => page.keyboard.press("Enter"), () => page.keyboard.press("Tab"), () => {}];
  for (const [place, name] of ["Strength", "Wisdom", "Charisma"].entries()) {
    await box("Dexterity").fill(String(14 + place));
    const release = await hold("edit");
    await page.keyboard.press("Enter");
    await box(name).fill("8");
    const old = await box(name).elementHandle();
    release();
    await old.waitForElementState("hidden");
    await finishes[place]();
  }
  const text = await savedText(user);
  for (const line of [/dex\w* = 16/, /str\w* = 8/, /wis\w* = 8/, /cha\w* = 8/]) assert.match(text, line);
});

scene("quick additions to a list are all kept", async (user) => {
  const { page, press, hold } = user;
  await press("jobs.toml");
  const release = await hold("edit");
  for (const skill of ["arcana", "stealth", "history"]) await page.getByLabel("Proficient").selectOption(skill);
  await press("Remove Stealth");
  for (let twice = 0; twice < 2; twice += 1) {
    await press("Add a character");
    await press("Add a step");
    await press("Add");
  }
  release();
  const text = await savedText(user);
  assert.match(text, /proficient = \["arcana", "history"\]/);
  assert.equal(text.match(/\[characters\./g).length, 3);
  assert.equal(text.match(/\bdo = /g).length, 3);
});

scene("Save is heard the moment that a dialog has been answered", async ({ page, press, saved, read }) => {
  await press("jobs.toml");
  await press("Add a step");
  await page.locator("dialog").evaluate((dialog) => {
    const save = () => dispatchEvent(new KeyboardEvent("keydown", { key: "s", ctrlKey: true }));
    new MutationObserver(save).observe(dialog, { attributeFilter: ["open"] });
  });
  await press("Add");
  await saved();
  assert.equal((await read("jobs.toml")).match(/\bdo = /g).length, 2);
});

scene("a double click on Remove takes one step, even if the form is rebuilt in between", async (user) => {
  const { page, press, write } = user;
  await write("jobs.toml", STEPS);
  await press("jobs.toml");
  const removers = page.getByRole("button", { name: "Remove", exact: true });
  await removers.first().dblclick();
  await removers.nth(3).waitFor({ state: "detached" });
  await removers.first().click();
  await removers.nth(2).waitFor({ state: "detached" });
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  assert.deepEqual(attempts(await savedText(user)), [3, 4]);
});

scene("a change goes to the step that the user saw, although earlier ones have just gone", async (user) => {
  const { page, press, write, hold } = user;
  await write("jobs.toml", STEPS);
  await press("jobs.toml");
  const release = await hold("edit");
  for (const place of [0, 2]) await page.getByRole("button", { name: "Remove", exact: true }).nth(place).click();
  await page.getByLabel("Attempts").nth(3).fill("9");
  await page.keyboard.press("Enter");
  release();
  assert.deepEqual(attempts(await savedText(user)), [2, 9]);
});

scene("the form is locked while it may not match the text, and a bad value can be put right in it", async (user) => {
  const { page, press, says, tab } = user;
  await press("jobs.toml");
  await page.getByLabel("Horizon").fill("soonish");
  await page.keyboard.press("Enter");
  await page.locator("#problems .problem").first().waitFor();
  await page.getByLabel("Horizon").fill("2 weeks");
  await page.keyboard.press("Enter");
  await says("10 gp a week");
  await tab("Text");
  await retype(page, "jobs.toml", `${STEPS}[`);
  await tab("Set-up");
  await page.getByText("The controls come back").waitFor();
  assert.ok(await page.getByLabel("Place").isDisabled());
});

scene("typing is not overwritten by a change in the form that was slow to arrive", async (user) => {
  const { page, press, tab, hold, says } = user;
  await press("jobs.toml");
  const release = await hold("edit");
  await page.getByLabel("Place").selectOption("city");
  await tab("Text");
  await retype(page, "jobs.toml", SCENARIO.replace("sweeping pay", "mopping pay"));
  release();
  await says(/Does mopping pay[^]*20 gp a week/);
});

scene("a change in the form survives a reload that comes before it is applied", async ({ page, press, hold, says }) => {
  await press("jobs.toml");
  const release = await hold("edit");
  await page.getByLabel("Place").selectOption("city");
  await page.reload();
  release();
  await says("20 gp a week");
});

scene("the class menu offers a rulebook's own stock classes", async ({ page, press, says, write }) => {
  const classes = "##### Stock classes\n| Class | str |\n|--|--|\n| Delver | 17 |\n";
  await write("jobs.md", `${RULES.replace("else wage", "else score(str) * 1 gp")}\n${classes}`);
  await press("jobs.toml");
  await says("10 gp a week");
  await page.getByLabel("Class").selectOption("Delver");
  await says("17 gp a week");
});

scene("a campaign takes the place of the horizon and the level, and can be removed again", async (user) => {
  const { page, press, says, write } = user;
  await write("jobs.md", RULES.replace("else wage", "else wage * level"));
  await write("jobs.toml", `horizon = "4 weeks"\n${SCENARIO}\n[characters.ann]\nlevel = 5\n`);
  await press("jobs.toml");
  await says("50 gp a week");
  await press("Play a campaign");
  await says("60 gp a week");
  await page.getByLabel("Levels").fill("1 to 3");
  await page.keyboard.press("Enter");
  await says("20 gp a week");
  assert.equal(await page.getByLabel("Level, typed").count(), 0);
  const text = await savedText(user);
  assert.match(text, /\[campaign\]\nlevels = "1 to 3"\ndowntime = "brisk"/);
  assert.doesNotMatch(text, /horizon|level = /);
  await press("Remove the campaign");
  await says("10 gp a week");
});

const STUDY = `\`\`\`downtime
unit credit = 1 gp
report money in credits
works 8 hours a day
number wits = 2 from 0 to 5
stock xp
ruling fee = 20 credits
activity sweep_floors for income
  option lesson = 2 hours from 2 hours, 4 hours
  spend lesson costing fee
  gain wits of xp
\`\`\`
`;

scene("another game's form has only its own numbers and units, and its measures can be sought", async (user) => {
  const { page, press, says, write, tab } = user;
  await write("jobs.md", STUDY);
  await write("jobs.toml", `horizon = "1 week"\n${SCENARIO}`);
  await press("jobs.toml");
  assert.equal(await page.getByLabel("Fee, typed").inputValue(), "20 credits");
  assert.equal(await page.getByLabel("Lesson").inputValue(), "2 hours");
  assert.match(await page.locator("#controls").innerText(), /Wits/);
  const shown = await page.locator("#controls").innerHTML();
  assert.doesNotMatch(shown, /Strength|Level|Hit die|Proficient|Fighter|[ "]gold |\bgp\b/);
  await tab("Best");
  assert.doesNotMatch(await page.locator("#ask-inputs").innerText(), /gold/i);
  await page.getByLabel("Aim").selectOption("most xp");
  await says(/56 xp/i);
});

scene("a strategy can be given best play and an aim, and the answer says how it plays", async (user) => {
  const { page, press } = user;
  await press("jobs.toml");
  await page.getByLabel("Choices").first().selectOption("best");
  await page.getByLabel("Aim", { exact: true }).first().fill("least gold");
  await page.keyboard.press("Enter");
  await page.getByText("Playing for the least gold").first().waitFor();
  const text = await savedText(user);
  for (const line of [/play = "best"/, /aim = "least gold"/]) assert.match(text, line);
});
