// Gives each test some saved files, a real host for them, and a page in headless Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

import { chromium } from "playwright-core";

import { HOSTS, LAUNCH, PATIENCE_MS, binary, serve } from "./hosts.js";

const hosts = process.env.WORKBENCH_HOST?.split(",") ?? Object.keys(HOSTS);

const browser = await chromium.launch(LAUNCH);
after(() => browser.close());

/** With no dice in it, each answer is known: a week pays the wage, doubled in the city. */
export const RULES = `# Odd jobs

\`\`\`downtime
ruling wage = 10 gp
  because "A guess."
  plausible 5 gp to 15 gp

activity sweep_floors for income "A week with a broom"
  option place = village from village, city "Where to work"
  spend 1 week
  earn if place == "city" then wage * 2 else wage
\`\`\`
`;

export const SCENARIO = `# Kept by the form.
title = "Does sweeping pay?"

[strategies.sweeping]
steps = [{ do = "jobs.sweep_floors" }]
`;

export const RICHER = RULES.replace("wage = 10 gp", "wage = 12 gp");

export const BREW = `# Busking

##### Tips
| d4 | Tips |
|--|--|
| 1-4 | 3 gp |

\`\`\`downtime
activity busk for income
  spend 1 week
  earn tips[d4].tips
\`\`\`
`;

export const VEX = JSON.stringify({
  name: "Vex",
  type: "character",
  system: {
    abilities: Object.fromEntries(["str", "dex", "con", "int", "wis", "cha"].map((name) => [name, { value: 17 }])),
  },
  items: [{ name: "Rogue", type: "class", system: { levels: 5, hd: { denomination: "d8" } } }],
});

/** What a user does on a page, and waits for. */
export const actions = (page, host) => ({
  page,
  press: (label) =>
    page
      .getByRole("button", { name: label, exact: typeof label === "string" })
      .last()
      .click(),
  tab: (label) => page.getByRole("tab", { name: label }).click(),
  says: (words) => page.locator("[data-state=done] #report").filter({ hasText: words }).waitFor(),
  /** Holds back the page's requests to one route, as a slow computer would, until the result is called. */
  hold: (route) => host.hold(page, route),
  /** Does something that downloads a file, and gives the file's name and bytes. */
  async fetched(act) {
    const [download] = await Promise.all([page.waitForEvent("download"), act()]);
    return [download.suggestedFilename(), await readFile(await download.path())];
  },
  openDownloads: () => page.locator("#download summary").click(),
  /** One file, or several as their texts by name. */
  drop: async (name, text) => {
    const dataTransfer = await page.evaluateHandle(
      (files) => {
        const transfer = new DataTransfer();
        Object.entries(files).forEach(([name, text]) => transfer.items.add(new File([text], name)));
        return transfer;
      },
      text === undefined ? name : { [name]: text },
    );
    await page.dispatchEvent("body", "drop", { dataTransfer });
  },
  /** @param {Record<string, string>} flavours By media type, as a clipboard holds them. */
  paste: (target, flavours) =>
    target.evaluate((element, all) => {
      const clipboardData = new DataTransfer();
      Object.entries(all).forEach(([type, text]) => clipboardData.setData(type, text));
      element.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
    }, flavours),
  shows: (file, words) => page.getByLabel(`Text of ${file}`).filter({ hasText: words }).waitFor(),
  home: () => page.getByRole("link", { name: "downtime" }).click(),
  saved: () => page.getByText("Saved", { exact: true }).waitFor().then(host?.mirror),
});

/**
 * A test with each host, or `only` with one. It also fails on a script error, a breach of the page's policy or a
 * request to anywhere else.
 */
export function scene(name, body, { width = 1280, height = 800, only } = {}) {
  for (const kind of hosts.filter((kind) => kind === (only ?? kind)))
    test(`${kind}: ${name}`, async (context) => {
      const folder = await mkdtemp(join(tmpdir(), "workbench-"));
      const profile = await browser.newContext({ viewport: { width, height } });
      context.after(() => profile.close());
      const host = await HOSTS[kind](context, folder, profile);
      context.after(() => rm(folder, { recursive: true }));
      const { server, write } = host;
      await write("jobs.md", RULES);
      await write("jobs.toml", SCENARIO);

      const faults = [];
      profile.setDefaultTimeout(PATIENCE_MS);
      profile.on("weberror", (fault) => faults.push(fault.error().stack));
      // Chromium itself tries to style text that is typed over a selection, and the editor is better off without that.
      const isBreach = (text) => /Content.Security.Policy/.test(text) && !text.startsWith("Applying inline style");
      profile.on("console", (message) => isBreach(message.text()) && faults.push(message.text()));
      profile.on("request", (request) => request.url().includes("//127.0.0.1:") || faults.push(request.url()));
      const newTab = async (address) => {
        const page = await profile.newPage();
        await page.goto(String(address));
        return actions(page, host);
      };
      await body({
        ...(await newTab(server.address)),
        folder,
        server,
        newTab,
        serve: (port, inner = "") => serve(context, join(folder, inner), port),
        write,
        read: (file) => host.mirror().then(() => readFile(join(folder, file), "utf8")),
        run: (...words) => execFileSync(binary, words, { cwd: folder, stdio: "pipe", maxBuffer: Infinity }).toString(),
      });
      assert.deepEqual(faults, []);
    });
}

export const served = (name, body) => scene(name, body, { only: "serve" });
export const published = (name, body) => scene(name, body, { only: "site" });

/** Saves a new scenario under the name that is offered. */
export async function saveNew({ page, press }) {
  await press("Save");
  await page.getByLabel("File name").press("Enter");
}

export async function tabTo(page, target) {
  await target.waitFor();
  for (let presses = 0; presses < 100; presses += 1) {
    if (await target.evaluate((element) => element.matches(":focus"))) return;
    await page.keyboard.press("Tab");
  }
  assert.fail(`Tab never reached ${target}`);
}

/** The parts of the page that are wider than their place. */
export function spills(page) {
  const wide = (parts) => parts.filter((part) => part.scrollWidth > part.clientWidth).map((it) => it.id || it.tagName);
  return page.locator("html, main, #build-columns, #cards, #brew, #form, #text, #sheet, .tabs").evaluateAll(wide);
}

/** Replaces all that the editor holds, once it is showing the file. */
export async function retype(page, file, text) {
  await page.getByLabel("File", { exact: true }).selectOption(file);
  await page.getByLabel(`Text of ${file}`).press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

/** The scenario on disk, after a Save. */
export async function savedText({ page, saved, read }) {
  await page.keyboard.press("Control+s");
  await saved();
  return read("jobs.toml");
}
