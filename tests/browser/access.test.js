import assert from "node:assert/strict";

import { scene, spills, tabTo } from "./support.js";

scene("it all works from the keyboard", async ({ page, says, read }) => {
  await tabTo(page, page.getByRole("button", { name: "jobs.toml", exact: true }));
  await page.keyboard.press("Enter");
  await tabTo(page, page.getByRole("slider", { name: "Wage" }));
  await page.keyboard.press("ArrowRight");
  await says("11 gp a week");
  await page.keyboard.press("End");
  await says("15 gp a week");
  await page.keyboard.press("Control+s");
  await page.getByText("Saved", { exact: true }).waitFor();
  assert.match(await read("jobs.toml"), /wage = "15 gp"/);

  await tabTo(page, page.getByRole("tab", { name: "Set-up" }));
  await page.keyboard.press("ArrowRight");
  await tabTo(page, page.getByLabel("Text of jobs.toml"));
  await page.keyboard.press("Escape");
  await tabTo(page, page.getByRole("tab", { name: "Result" }));
  await page.keyboard.press("ArrowLeft");
  await page.getByRole("tab", { name: "Trace", selected: true }).waitFor();
});

for (const [width, height] of [
  [1280, 800],
  [390, 844],
]) {
  scene(
    `no pane is wider than a window of ${width} pixels`,
    async ({ page, press, tab, says }) => {
      const fits = async (view) => assert.deepEqual(await spills(page), [], view);
      await page.getByRole("heading", { name: "Your files" }).waitFor();
      await fits("the questions");
      await press(/Is arcane crafting too slow/);
      await says("weeks");
      await fits("the answer");
      await tab("Set-up");
      await page.getByRole("heading", { name: "Characters" }).waitFor();
      await fits("the form");
      await tab("Text");
      await page.getByLabel("Text of arcane_crafting.toml").waitFor();
      await fits("the text");
    },
    { width, height },
  );
}

scene(
  "on a phone the verdict follows the form",
  async ({ page, press, tab }) => {
    await press("jobs.toml");
    await tab("Set-up");
    await page.getByLabel("Place").selectOption("city");
    await press(/20 gp a week/);
    await page.getByRole("heading", { name: "Does sweeping pay?" }).waitFor();
  },
  { width: 390, height: 844 },
);
