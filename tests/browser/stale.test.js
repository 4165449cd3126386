import assert from "node:assert/strict";

import { RICHER, retype, scene, served } from "./support.js";

const PHONE = { width: 390, height: 844 };
const peek = (page, words) => page.locator("#peek").filter({ hasText: words }).waitFor();

scene(
  "in a narrow window a verdict is marked once its analysis is stopped",
  async ({ page, press, tab, hold }) => {
    await press("jobs.toml");
    await tab("Set-up");
    await peek(page, /Up to date[^]*10 gp a week/);
    const release = await hold("work");
    await page.getByLabel("Place").selectOption("city");
    await peek(page, "Working…");
    await tab("Answer");
    await press("Stop");
    await tab("Set-up");
    await peek(page, /Stopped\. This answer is out of date[^]*10 gp a week/);
    release();
    await tab("Answer");
    await press("Run again");
    await tab("Set-up");
    await peek(page, /Up to date[^]*20 gp a week/);
  },
  PHONE,
);

served("a change with the server down marks the answer, and is made when it is back", async (user) => {
  const { page, press, says, server, serve, newTab } = user;
  await press("jobs.toml");
  await says("10 gp a week");
  await server.stop();
  await page.getByLabel("Place").selectOption("city");
  await page.locator("[data-state=failed] #status").filter({ hasText: "out of date" }).waitFor();
  assert.equal(await page.locator("#file-state").textContent(), "Not saved");
  await newTab((await serve(server.address.port)).address);
  await says("20 gp a week");
});

scene("the first keystroke takes away both Saved and Up to date", async ({ page, press, says, hold }) => {
  await press("jobs.md");
  await says("10 gp a week");
  await hold("work");
  await retype(page, "jobs.md", RICHER);
  assert.deepEqual(await page.locator("#file-state, #status").allTextContents(), ["Not saved", "Working…"]);
});

scene("the answer and the editor follow a file that another program saves", async ({ press, says, shows, write }) => {
  await press("jobs.md");
  await says("10 gp a week");
  await write("jobs.md", RICHER);
  await says("12 gp a week");
  await shows("jobs.md", "wage = 12 gp");
});
