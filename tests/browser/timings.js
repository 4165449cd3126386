// Times the site against the command line. Each argument is a scenario, whose rulebook has the same name if it has one.

import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";

import { chromium } from "playwright-core";

import { LAUNCH, SITE, binary, publish, releaseOf } from "./hosts.js";

const median = (times) => Math.round(times.toSorted((one, other) => one - other)[times.length >> 1]);

async function repeated(count, measure) {
  const found = [];
  for (let turn = 0; turn < count; turn += 1) found.push(await measure(turn));
  return found;
}

/** In the page: drops the files as soon as it can, and gives the time from the start of loading to the first answer. */
async function firstAnswer(files) {
  const until = async (selector) => {
    while (!document.querySelector(selector)) await new Promise((resolve) => setTimeout(resolve, 2));
  };
  await until("#home:not([hidden])");
  const dataTransfer = new DataTransfer();
  for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
  dispatchEvent(new DragEvent("drop", { dataTransfer }));
  await until("#report .lead");
  await new Promise(requestAnimationFrame);
  return performance.now();
}

/** In the page: the time from a step of a slider to the frame that shows the new chart. */
async function slide(slider, turn) {
  const changed = new Promise((resolve) => {
    new MutationObserver(resolve).observe(document.querySelector("#report"), { childList: true });
  });
  const start = performance.now();
  slider[turn % 2 ? "stepUp" : "stepDown"]();
  for (const type of ["input", "change"]) slider.dispatchEvent(new Event(type, { bubbles: true }));
  await changed;
  await new Promise(requestAnimationFrame);
  return performance.now() - start;
}

/** In the page: the time that the whole report takes. */
async function fullRun([host, of, files]) {
  const [{ post }, start] = [await import(host), performance.now()];
  await post("work", { job: "ask", request: { ask: "run", of }, format: "html", drafts: Object.fromEntries(files) });
  return performance.now() - start;
}

function nativeRun(scenario) {
  const start = performance.now();
  const flags = ["--threads", "1", "--report", join(tmpdir(), "downtime-timing.html")];
  execFileSync(binary, ["run", scenario, ...flags], { stdio: "ignore" });
  return performance.now() - start;
}

/** The bytes of what was asked for, as a host that compresses would send them. */
function gzipped(requests) {
  const files = [...new Set(requests)].map((request) => join(SITE, request.replace("GET ", ""))).filter(existsSync);
  const size = (file) => (file.endsWith(".gzip") ? readFileSync(file) : gzipSync(readFileSync(file))).length;
  return files.reduce((sum, file) => sum + size(file), 0);
}

async function measure(site, scenario) {
  const paths = [scenario, scenario.replace(/toml$/, "md")].filter(existsSync);
  const files = paths.map((path) => [basename(path), readFileSync(path, "utf8")]);
  const browser = await chromium.launch(LAUNCH);
  const page = await browser.newPage();
  const done = () => page.locator("[data-state=done]").waitFor({ timeout: 0 });
  site.requests.length = 0;
  await page.goto(site.address.href, { waitUntil: "commit" });
  const first = Math.round(await page.evaluate(firstAnswer, files));
  await done();
  const bytes = gzipped(site.requests);
  const slider = page.getByRole("slider").first();
  const slides = await repeated(7, (turn) => slider.evaluate(slide, turn).finally(() => page.waitForTimeout(600)));
  await done();
  const host = `./${await releaseOf(SITE)}/host.js`;
  const full = median(await repeated(3, () => page.evaluate(fullRun, [host, files[0][0], files])));
  await browser.close();
  const native = median(await repeated(3, () => nativeRun(scenario)));
  return {
    scenario: files[0][0],
    bytes,
    first,
    slider: median(slides),
    full,
    native,
    ratio: (full / native).toFixed(2),
  };
}

const site = await publish({ after() {} });
const rows = [];
for (const scenario of process.argv.slice(2)) rows.push(await measure(site, scenario));
console.table(rows);
site.stop();
