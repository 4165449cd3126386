// A short pass over the site in stock Firefox, which Playwright cannot drive.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

import { launch } from "puppeteer-core";

import { PATIENCE_MS, SITE, binary, onPath, publish, releaseOf } from "./hosts.js";

const executablePath = process.env.FIREFOX ?? onPath("firefox-esr");

test("Firefox answers, saves, makes a PDF, works offline and has the command line's figures", async (context) => {
  const site = await publish(context);
  const browser = await launch({ browser: "firefox", executablePath, timeout: PATIENCE_MS });
  context.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  const faults = [];
  page.on("pageerror", (fault) => faults.push(fault));
  const host = `${site.address}${await releaseOf(SITE)}/host.js`;
  const ask = (request, format) => {
    const post = async (host, job) => (await (await import(host)).post("work", job)).text();
    return page.evaluate(post, host, { job: "ask", request, format });
  };
  const verdict = async () => (await page.waitForSelector("[data-state=done] .lead")).evaluate((it) => it.textContent);

  await page.goto(site.address.href);
  await page.locator("#questions .card").click();
  const first = await verdict();
  assert.match(first, /a week|pays/);
  await page.locator("#save").click();
  await page.locator("dialog .primary").click();
  await page.waitForFunction(() => document.querySelector("#file-state").textContent === "Saved");

  const gold = (json) => JSON.parse(json).cases.map((each) => each.gold_per_week.mean.toPrecision(10));
  const request = { ask: "run", of: "fishing.toml" };
  assert.deepEqual(gold(await ask(request, "json")), gold(execFileSync(binary, ["run", "fishing", "--json"])));
  assert.match(await ask({ ask: "run", of: "xanathar.work" }, "pdf"), /^%PDF/);

  await page.waitForFunction(() => navigator.serviceWorker.controller);
  site.stop();
  await page.reload();
  assert.equal(await verdict(), first);
  assert.deepEqual(faults, []);
});
