import assert from "node:assert/strict";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";

import { served } from "./support.js";

const ADVICE = /needs the address that downtime serve printed/;

served("the token lasts through a reload, a second tab and an old bookmark", async (user) => {
  const { page, press, says, server, newTab } = user;
  await press("jobs.toml");
  await page.reload();
  await says("10 gp a week");
  for (const query of ["", "?token=old"]) {
    const second = await newTab(`${server.address.origin}/${query}#scenario=jobs.toml`);
    await second.says("10 gp a week");
  }
});

served("a second server has a token of its own, and a page without it says what to do", async (user) => {
  const { page, press, says, serve, newTab } = user;
  await press("jobs.toml");
  const { address } = await serve();
  const stranger = await newTab(address.origin);
  await stranger.page.getByRole("alert").filter({ hasText: ADVICE }).waitFor();
  await stranger.page.goto(address.href);
  await stranger.press("jobs.toml");
  await stranger.says("10 gp a week");
  await page.getByLabel("Place").selectOption("city");
  await says("20 gp a week");
  assert.deepEqual(await page.context().cookies(), []);
});

served("after a restart, opening the new address lets the old tab go on", async (user) => {
  const { page, press, says, saved, read, server, serve, newTab } = user;
  await press("jobs.toml");
  await page.getByLabel("Place").selectOption("city");
  await says("20 gp a week");
  await server.stop();
  const { address } = await serve(server.address.port);
  await press("Save");
  await page.getByRole("dialog").filter({ hasText: ADVICE }).waitFor();
  await press("Close");
  await (await newTab(address)).page.getByRole("heading", { name: "Your files" }).waitFor();
  await press("Save");
  await saved();
  assert.match(await read("jobs.toml"), /city/);
});

served("an old tab never saves into another folder that has taken its port", async (user) => {
  const { page, press, says, folder, server, serve, newTab } = user;
  await press(/Does fishing pay/);
  await says("a week");
  await server.stop();
  await mkdir(join(folder, "other"));
  const { address } = await serve(server.address.port, "other");
  await (await newTab(address)).page.getByRole("heading", { name: "Your files" }).waitFor();
  await press("Save");
  await page.getByLabel("File name").press("Enter");
  await page.getByRole("dialog").filter({ hasText: ADVICE }).waitFor();
});
