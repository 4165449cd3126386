import assert from "node:assert/strict";

import { retype, scene, spills, tabTo } from "./support.js";

/** At +0, hauling pays 2 gp on 9 rolls in 20 and 12 gp on the other 11, less 1 gp: 6.5 gp. */
const HARBOUR = `# Harbour work

## Hauling
Hauling takes **1 week** and costs 1 gp. Make a Strength (Athletics) check, and consult the table.

| Check | Result |
|---|---|
| 9 or less | A slack week. You earn 2 gp. |
| 10+ | The quays are full. You earn 12 gp. |

## Crabbing
Crabbing takes 1 day. Roll on the table.

| d6 | Catch |
|---|---|
| 1–3 | Nothing |
| 3–6 | You earn 2d4 sp |
`;

const card = (page, name) => page.getByRole("group", { name });
const settled = (page) => page.getByRole("status").filter({ hasText: "Written into your document" }).waitFor();

async function openHauling({ page, press, write }) {
  await write("harbour.md", HARBOUR);
  await page.reload();
  await press("harbour.md");
  await press("Hauling");
}

async function buildHauling(user) {
  await openHauling(user);
  await user.press(/Confirm all/);
  await user.says("6.5 gp a week");
}

scene("a brew with no rules is proofread, whether it is dropped or pasted", async (user) => {
  const { page, press, says, drop, home, paste } = user;
  const brings = [() => drop("harbour.md", HARBOUR), () => paste(page.locator("body"), { "text/plain": HARBOUR })];
  for (const bring of brings) {
    await page.getByRole("heading", { name: "Your files" }).waitFor();
    await bring();
    await press("Start");
    await page.getByRole("heading", { name: "Which activity do you want to test?" }).waitFor();
    await says(/overlap[^]*50%/);
    await user.tab("Set-up");
    await page.getByRole("button", { name: "Add a strategy", disabled: false }).waitFor();
    assert.equal(await page.locator("#problems").textContent(), "");
    await home();
  }
});

scene("a slip in a section's table leads to its line", async (user) => {
  await openHauling(user);
  await user.page.getByLabel("Section").selectOption({ index: 3 });
  await user.press(/harbour\.md, line 1[67]/);
  await user.page
    .locator(".cm-activeLine")
    .filter({ hasText: /1–3|3–6/ })
    .waitFor();
});

scene("rows that overlap are settled by an answer, with no edit to the table", async (user) => {
  await openHauling(user);
  await user.page.getByLabel("Section").selectOption({ index: 3 });
  await user.press(/Confirm all/);
  await card(user.page, /which counts/)
    .getByRole("button", { name: /That's right/ })
    .click();
  // Four faces in six pay 5 sp, on each of seven days.
  await user.says("2.33 gp a week");
});

scene("each reading is confirmed from the keyboard, and no figure comes before the last", async (user) => {
  const { page, says, saved, read, run } = user;
  await openHauling(user);
  await card(page, /How long/)
    .filter({ hasText: "From “1 week”" })
    .waitFor();
  await page.locator("#brew mark", { hasText: "1 week" }).waitFor();
  await card(page, /row 10\+/)
    .filter({ hasText: /The quays are full[^]*Earn 12 gp/ })
    .waitFor();
  const waiting = await page.getByRole("button", { name: "That's right" }).count();
  for (let left = waiting; left > 0; left -= 1) {
    await page
      .getByRole("status")
      .filter({ hasText: `${left} to go` })
      .waitFor();
    if (left === waiting) await tabTo(page, page.getByRole("button", { name: "That's right" }).first());
    assert.doesNotMatch(await page.locator("#report").textContent(), /a week/);
    await page.keyboard.press("Enter");
  }
  await says(/6\.5 gp a week[^]*One attempt[^]*You earn 1?2 gp/);
  await page.keyboard.press("Control+s");
  await page.getByLabel("File name").press("Enter");
  await saved();
  assert.equal((await read("harbour.md")).replace(/```downtime[^]*```\n\n/, ""), HARBOUR);
  const { mean } = JSON.parse(run("run", "harbour.toml", "--exact", "--json")).cases[0].gold_per_week;
  assert.ok(Math.abs(mean - 6.5) < 1e-9, String(mean));
});

scene("Undo takes back an answer, with the rules and the strategy that it wrote", async (user) => {
  const { page, press, says, tab, shows } = user;
  await buildHauling(user);
  await press("Undo");
  await page.getByRole("status").filter({ hasText: "to go" }).waitFor();
  await page.getByRole("button", { name: "Undo", disabled: true }).waitFor();
  await tab("Text");
  await shows("harbour.md", "Hauling takes");
  assert.doesNotMatch(await page.getByLabel("Text of harbour.md").textContent(), /downtime/);
  await tab("Build");
  await press(/Confirm all/);
  await says("6.5 gp a week");
});

scene("the chart follows an answer, a bonus and the author's table", async (user) => {
  const { page, press, says, tab, shows } = user;
  await buildHauling(user);
  await page.getByLabel("Athletics, typed").fill("+5");
  await page.keyboard.press("Enter");
  await says("9 gp a week");
  await press(/Change: How long/);
  const time = card(page, /How long/).getByLabel("Time");
  await time.fill("a while");
  await time.press("Enter");
  await page.locator("[aria-invalid]:focus").waitFor();
  await says("proofread");
  await time.fill("2 weeks");
  await time.press("Enter");
  await says("4.5 gp a week");

  await tab("Text");
  await shows("harbour.md", "2 weeks");
  await page.locator(".cm-line", { hasText: "12 gp" }).click();
  await page.keyboard.press("End");
  for (let letters = "12 gp. |".length; letters > 0; letters -= 1) await page.keyboard.press("Backspace");
  await page.keyboard.type("22 gp. |");
  await tab("Build");
  await says("8.5 gp a week");
});

scene("a value that is typed is not taken back by the button that confirms the proposal", async (user) => {
  await openHauling(user);
  await user.press(/Change: How long/);
  await card(user.page, /How long/)
    .getByLabel("Time")
    .fill("2 weeks");
  await user.press(/Confirm all/);
  await user.says("3.25 gp a week");
});

scene("answers survive a reload, and a block reopens and can be renamed", async (user) => {
  const { page, press, says, tab, shows } = user;
  await openHauling(user);
  await card(page, /How long/)
    .getByRole("button", { name: "That's right" })
    .click();
  await card(page, /How long/)
    .filter({ hasText: "Done" })
    .waitFor();
  await page.reload();
  await card(page, /How long/)
    .filter({ hasText: "Done" })
    .waitFor();
  await press(/Confirm all/);
  await settled(page);
  await page.reload();
  await press(/Change: What is it called/);
  await card(page, /What is it called/)
    .getByRole("textbox")
    .fill("lugging");
  await page.keyboard.press("Enter");
  await says(/Lugging earns 6\.5 gp a week/);
  await tab("Text");
  await page.getByLabel("File", { exact: true }).selectOption("harbour.toml");
  await shows("harbour.toml", "harbour.lugging");
  assert.doesNotMatch(await page.getByLabel("Text of harbour.toml").textContent(), /hauling/i);
});

scene("rules that are typed into a brew with none get their answer", async (user) => {
  await openHauling(user);
  await user.tab("Text");
  await retype(user.page, "harbour.md", "```downtime\nactivity row for income: spend 1 week; earn 4 gp\n```\n");
  await user.says("4 gp a week");
});

scene(
  "on a phone the builder fits, and its answer is a tap away",
  async (user) => {
    const { page, press } = user;
    await openHauling(user);
    await press(/Change: What do you roll/);
    assert.deepEqual(await spills(page), []);
    await press(/Confirm all/);
    await press(/6\.5 gp a week/);
    await page.getByRole("heading", { name: "One attempt" }).waitFor();
    assert.deepEqual(await spills(page), []);
  },
  { width: 390, height: 844 },
);
