import assert from "node:assert/strict";

import { RULES, SCENARIO, scene } from "./support.js";

scene("an example and a draft of the same name are kept apart", async ({ page, press, says, home }) => {
  const rulebooks = page.getByLabel("Rulebook");
  await rulebooks.selectOption({ label: await rulebooks.locator("option", { hasText: /game.master/i }).textContent() });
  await page.getByLabel("Activity").selectOption("Fishing");
  await press("Try it");
  await page.getByLabel("Title").fill("My own pond");
  await page.keyboard.press("Enter");
  await says("My own pond");
  await home();
  await press(/Does fishing pay/);
  await says("Does fishing pay?");
  await home();
  await press("fishing.toml");
  await says("My own pond");
});

scene("an example reads its own rulebook, and not the user's of the same name", async (user) => {
  const { page, write, read, press, saved } = user;
  await write("five_bones.md", RULES);
  await page.reload();
  await press("Deeps or shallows?");
  await page.getByRole("heading", { name: "Deeps or shallows?" }).waitFor();
  await press("Save");
  await page.getByLabel("File name").press("Enter");
  await saved();
  assert.equal(await read("five_bones.md"), RULES);
  assert.match(await read("example/five_bones.md"), /bones/i);
});

scene("a pin stays with its scenario through a new name, and never passes to another", async (user) => {
  const { page, press, says, home, drop, saved } = user;
  const pin = async () => {
    await says("10 gp a week");
    await press("Pin");
    await page.getByLabel("Place").selectOption("city");
    await says("Before and after");
  };
  await page.getByRole("heading", { name: "Your files" }).waitFor();
  await drop("plan.toml", SCENARIO);
  await pin();
  await home();
  await press("Discard your changes to plan.toml");
  await press("Discard");
  await drop("plan.toml", SCENARIO.replace("sweeping pay", "mopping pay"));
  await says("Does mopping pay?");
  await pin();
  await press("Save");
  await page.getByLabel("File name").fill("mopping");
  await page.keyboard.press("Enter");
  await saved();
  await says("Before and after");
  await press("Undo");
  await says("Does mopping pay?");
});
