import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { deflateSync, inflateSync } from "node:zlib";

import { BREW, RICHER, RULES, SCENARIO, retype, saveNew, scene } from "./support.js";

const linkOf = (bytes, version = 1) => `#share=${version}.${deflateSync(bytes).toString("base64url")}.end`;

const linkTo = (files) => linkOf(JSON.stringify({ scenario: "a.toml", files, pinned: {}, view: {}, inputs: {} }));

const contentsOf = (link) => JSON.parse(inflateSync(Buffer.from(link.split(".").at(-2), "base64url")));

async function shared({ page, press }) {
  await press("Share");
  const link = await page.getByLabel("Link", { exact: true }).inputValue();
  await press("Cancel");
  return link;
}

async function pasteLink({ page, paste }, link) {
  await page.getByRole("heading", { name: "Your files" }).waitFor();
  await paste(page.locator("body"), { "text/plain": link });
}

const fileName = (page) => page.locator("#file-name").textContent();

scene("a link shows the same answer and inputs, and its sliders move", async (user) => {
  const { page, press, tab, says, newTab } = user;
  await press("jobs.toml");
  await page.getByLabel("Place").selectOption("city");
  await tab("Sweep");
  await page.getByLabel("Over", { exact: true }).fill("2 gp to 4 gp");
  await page.keyboard.press("Enter");
  await says(/4 gp a week.*8 gp a week/);
  const link = await shared(user);
  assert.equal(new URL(link).search, "");
  assert.doesNotMatch(JSON.stringify(contentsOf(link)), /token/);

  const reader = await newTab(link);
  await reader.says(/4 gp a week.*8 gp a week/);
  const lead = (page) => page.locator("#report .lead").allTextContents();
  assert.deepEqual(await lead(reader.page), await lead(page));
  await reader.tab("Result");
  await reader.page.getByRole("slider", { name: /wage/i }).press("End");
  await reader.says("30 gp a week");
});

scene("a link leaves the reader's files and drafts as they are, though their names are the same", async (user) => {
  const { page, press, tab, says, home, read, saved } = user;
  await press("jobs.toml");
  await says("10 gp a week");
  const link = await shared(user);
  await tab("Text");
  await retype(page, "jobs.md", RICHER);
  await says("12 gp a week");
  const opensAs = async (scenario) => {
    await home();
    await pasteLink(user, link);
    await says("10 gp a week");
    assert.equal(await fileName(page), scenario);
  };
  await opensAs("received/jobs.toml");
  await opensAs("received/jobs.toml");
  await page.getByRole("slider", { name: /wage/i }).press("End");
  await says("15 gp a week");
  await opensAs("received_2/jobs.toml");
  await saveNew(user);
  await saved();
  assert.deepEqual([await read("received_2/jobs.md"), await read("jobs.toml")], [RULES, SCENARIO]);
  for (const [scenario, pay] of Object.entries({ "jobs.toml": 12, "received/jobs.toml": 15 })) {
    await home();
    await press(scenario);
    await says(`${pay} gp a week`);
  }
});

scene("a link holds a pin, and the files that the scenario's analyses read", async (user) => {
  const { page, press, says, write, newTab } = user;
  await write("busking.md", BREW);
  await write("jobs.toml", `${SCENARIO}[[analyses]]\nask = "run"\nof = "busking.md"\n`);
  await press("jobs.toml");
  await says("Busking");
  await press("Pin");
  await page.getByRole("status").filter({ hasText: "Pinned." }).waitFor();
  await page.getByRole("slider", { name: /wage/i }).press("End");
  await says("As it is now");
  const reader = await newTab(await shared(user));
  await reader.says("As it is now");
  await reader.press("Unpin");
  await reader.says("Busking");
});

scene("a project that is too large for a link goes as a file, which can be dropped back", async (user) => {
  const { page, press, says, write, drop, fetched } = user;
  const noise = Array.from({ length: 9000 }, (_, place) => Math.sin(place).toString(36)).join("\n");
  await write("jobs.md", RULES + noise);
  await press("jobs.toml");
  await press("Share");
  await page.getByText("too large for a link").waitFor();
  const [name, bytes] = await fetched(() => press("Download as a file"));
  await drop(name, String(bytes));
  await page.getByText("received/jobs.toml").first().waitFor();
  await says("10 gp a week");
});

// Links are out of our hands once they are sent, so this file is never made again.
scene("a link of version 1 opens, from any address and broken into lines", async ({ page, press, says }) => {
  const link = await readFile(join(import.meta.dirname, "version-1.downtime"), "utf8");
  await press("Open a shared project");
  await page.getByLabel("Paste the link").fill(link.replace(/.{72}/g, "$& "));
  await press("Open");
  await says(/4 gp a week.*8 gp a week/);
  assert.equal(await page.getByLabel("Over", { exact: true }).inputValue(), "2 gp to 4 gp");
});

scene("what a link holds is only ever text", async (user) => {
  const markup = "<img src=x onerror=alert(1)>";
  const scenario = SCENARIO.replace("Does sweeping pay?", markup);
  await pasteLink(user, linkTo({ "a.toml": scenario, "jobs.md": RULES, [`${markup}.md`]: markup }));
  await user.says(markup);
  assert.equal(await user.page.locator("main img").count(), 0);
});

scene("a link that cannot be trusted is refused plainly, and leaves nothing behind", async (user) => {
  const good = linkTo({ "a.toml": SCENARIO, "jobs.md": RULES });
  const named = (path) => [linkTo({ "a.toml": SCENARIO, [path]: RULES }), "of its own project"];
  const refusals = [
    [good.slice(0, -40), "cut short"],
    ["#share=", "cut short"],
    [good.slice(0, 40) + good.slice(44), "changed on its way"],
    [linkOf("null"), "changed on its way"],
    [linkTo({ "a.toml": { text: 1 } }), "changed on its way"],
    [linkOf("{}", 2), "newer version"],
    [linkOf(Buffer.alloc(200e6)), "10 MB in all"],
    ...["../jobs.md", "/jobs.md", "a/../../jobs.md", "..\\jobs.md", ".hidden.md", "run.sh"].map(named),
    [linkTo({ "a.toml": `rulebooks = ["../jobs.md"]\n${SCENARIO}` }), "a file of yours"],
  ];
  for (const [link, message] of refusals) {
    await pasteLink(user, link);
    await user.page.getByRole("dialog").filter({ hasText: message }).waitFor();
    await user.press("Close");
  }
  await user.page.reload();
  await user.page.getByRole("button", { name: "jobs.toml", exact: true }).waitFor();
  assert.doesNotMatch(await user.page.locator("#own-files").textContent(), /received/);
});
