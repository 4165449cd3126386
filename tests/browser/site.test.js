// What only the site does: it keeps work in the browser, runs offline, and outlives its workers.

import assert from "node:assert/strict";
import { cp, mkdir, mkdtemp, readFile, rename, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { chromium } from "playwright-core";

import { LAUNCH, PATIENCE_MS, SITE, publish, releaseOf } from "./hosts.js";
import { BREW, RICHER, RULES, VEX, actions, published, retype, saveNew } from "./support.js";

const isKept = (page) => page.waitForFunction(() => navigator.serviceWorker.controller);

async function scratch(context) {
  const folder = await mkdtemp(join(tmpdir(), "site-"));
  context.after(() => rm(folder, { recursive: true }));
  return folder;
}

/** A browser of its own, whose profile is a folder, for as long as `act` takes. */
async function visit(profile, address, act, args = []) {
  const browser = await chromium.launchPersistentContext(profile, { ...LAUNCH, args: [...LAUNCH.args, ...args] });
  try {
    browser.setDefaultTimeout(PATIENCE_MS);
    const page = await browser.newPage();
    await page.goto(String(address));
    await act(actions(page));
  } finally {
    await browser.close();
  }
}

async function paste({ page, press }, brew) {
  await press(/Test my own rules/);
  await page.getByLabel("Paste your brew").fill(brew);
  await press("Start");
}

test("saved and unsaved work outlast a restart of the browser, and open with no connection", async (context) => {
  const [site, profile] = [await publish(context), await scratch(context)];
  await visit(profile, site.address, async (user) => {
    await paste(user, BREW);
    await user.says("3 gp a week");
    await saveNew(user);
    await user.saved();
    await retype(user.page, "my_rules.md", BREW.replace("3 gp", "4 gp"));
    await isKept(user.page);
  });
  site.stop();
  await visit(profile, site.address, async ({ press, says }) => {
    await press("my_rules.md");
    await says("4 gp a week");
    await press("Discard changes");
    await press("Discard");
    await says("3 gp a week");
  });
});

published("the page only ever fetches its own files, and the press only for a PDF", async (user) => {
  const { page, press, says, server, fetched, openDownloads } = user;
  await page.getByText("Nothing that you type or open here leaves your browser").waitFor();
  await press("jobs.toml");
  await says("10 gp a week");
  await isKept(page);
  const pdf = async () => openDownloads().then(() => fetched(() => press("PDF")));
  const pressed = () => server.requests.filter((request) => request.includes("press.wasm")).length;
  assert.equal(pressed(), 0);
  const [, first] = await pdf();
  assert.equal(pressed(), 1);
  assert.ok(server.requests.every((request) => request.startsWith("GET ")));
  server.stop();
  await page.reload();
  await says("10 gp a week");
  assert.deepEqual((await pdf())[1], first);
});

published("a first PDF with no connection is explained", async ({ page, press, says, server, openDownloads }) => {
  await press("jobs.toml");
  await says("10 gp a week");
  await isKept(page);
  server.stop();
  await openDownloads();
  await press("PDF");
  await page.getByRole("dialog").filter({ hasText: "needs a connection" }).waitFor();
});

test("a new release reaches a returning visitor, while an open tab goes on with its own", async (context) => {
  const [site, profile, newer] = [await publish(context), await scratch(context), await scratch(context)];
  const [old, next] = [await releaseOf(SITE), "0123456789ab"];
  await cp(SITE, newer, { recursive: true });
  await rename(join(newer, old), join(newer, next));
  for (const file of ["index.html", "offline.js", `${next}/index.html`].map((name) => join(newer, name))) {
    await writeFile(file, (await readFile(file, "utf8")).replaceAll(old, next));
  }
  const releases = async (page) => {
    const fetched = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
    return [...new Set(fetched.map((address) => address.split("/")[5]))];
  };
  await visit(profile, site.address, async ({ page, press, says }) => {
    await isKept(page);
    site.folder = newer;
    const second = await page.context().newPage();
    await second.goto(site.address.href);
    await second.evaluate(async () => {
      const registration = await navigator.serviceWorker.ready;
      while (!registration.waiting) await new Promise((resolve) => setTimeout(resolve, 50));
    });
    await press(/Does fishing pay/);
    await says("a week");
    assert.deepEqual([await releases(page), await releases(second)], [[old], [next]]);
  });
  site.stop();
  await visit(profile, site.address, async ({ page, press, says }) => {
    await press(/Does fishing pay/);
    await says("a week");
    assert.deepEqual(await releases(page), [next]);
    assert.equal((await page.evaluate(() => caches.keys())).length, 1);
  });
});

published("Stop ends a worker that would never finish, and the next answer comes", async ({ page, press, says }) => {
  await press(/Does fishing pay/);
  await says("a week");
  const trials = page.getByRole("textbox", { name: "Trials" });
  await trials.fill("1000000000000");
  const sent = await page.evaluateHandle(() => {
    const [sent, { postMessage }] = [Promise.withResolvers(), Worker.prototype];
    Worker.prototype.postMessage = function (message) {
      postMessage.call(this, message);
      if (message.json?.includes('"job":"ask"')) sent.resolve();
    };
    return sent;
  });
  await trials.press("Enter");
  await sent.evaluate(({ promise }) => promise);
  await Promise.all([Promise.any(page.workers().map((worker) => worker.waitForEvent("close"))), press("Stop")]);
  await trials.fill("1234");
  await trials.press("Enter");
  await says("1,234");
});

test("a lack of memory ends one worker with a message, and loses nothing", async (context) => {
  const [site, profile] = [await publish(context), await scratch(context)];
  const rows = Array.from({ length: 200_000 }, (_, place) => `|${place}|1|2|3|\n`);
  const huge = `${BREW}\n| a | b | c | d |\n|-|-|-|-|\n${rows.join("")}`;
  const act = async (user) => {
    const { page, press, says, drop, home } = user;
    await paste(user, BREW);
    await says("3 gp a week");
    await home();
    await drop({ "huge.toml": '[strategies.busking]\nsteps = ["huge.busk"]\n', "huge.md": huge });
    await page.locator("#problems").filter({ hasText: "out of memory" }).waitFor();
    await home();
    await press("my_rules.md");
    await says("3 gp a week");
  };
  // In pages of 64 kB.
  await visit(profile, site.address, act, ["--js-flags=--wasm-max-mem-pages=1000"]);
});

published("work is downloaded as ordinary files, deleted, and dropped back", async (user) => {
  const { page, press, says, drop, saved, home, fetched, openDownloads } = user;
  await press("jobs.md");
  await retype(page, "jobs.md", RICHER);
  await drop("vex.json", VEX);
  await says("Vex");
  await press("Save");
  await saved();
  await openDownloads();
  await press("Scenario and rules");
  const files = {};
  for (const path of ["jobs.toml", "jobs.md", "vex.json"]) {
    const [name, bytes] = await fetched(() => page.getByRole("dialog").getByRole("button", { name: path }).click());
    files[name] = String(bytes);
  }
  assert.deepEqual([files["jobs.md"], files["vex.json"]], [RICHER, VEX]);
  await press("Cancel");
  await home();
  for (const name of Object.keys(files)) {
    await press(`Delete ${name}`);
    await press("Delete");
    await page.locator("#own-files").getByText(name).waitFor({ state: "detached" });
  }
  await page.reload();
  await page.getByRole("heading", { name: "Your files" }).waitFor();
  assert.equal(await page.locator("#own-files li").count(), 0);
  await drop(files);
  await says("12 gp a week");
  await says("Vex");
});

published("a browser with no room for a draft says so, and offers to save it or download it", async (user) => {
  const { page, press, says, read, fetched } = user;
  await press("jobs.md");
  await says("10 gp a week");
  await page.evaluate(() => {
    for (let size = 2 ** 23; size >= 1; size /= 2) {
      try {
        localStorage.setItem(`other ${size}`, "x".repeat(size));
      } catch {
        // A smaller piece may fit.
      }
    }
  });
  await retype(page, "jobs.md", RICHER);
  await says("12 gp a week");
  await page.getByRole("alert").filter({ hasText: "no room for more unsaved text" }).waitFor();
  await press("Download your files");
  const [, bytes] = await fetched(() => press("jobs.md"));
  assert.deepEqual([String(bytes), await read("jobs.md")], [RICHER, RULES]);
  await press("Cancel");
  await press("Save");
  await page.locator("#not-kept").waitFor({ state: "hidden" });
  assert.equal(await read("jobs.md"), RICHER);
});

test("a Save that the browser has no room for says so", async (context) => {
  const [site, profile] = [await publish(context), await scratch(context)];
  await visit(profile, `${site.address}${await releaseOf(SITE)}/icon.svg`, async (user) => {
    const { page, says } = user;
    const tools = await page.context().newCDPSession(page);
    await tools.send("Storage.overrideQuotaForOrigin", { origin: site.address.origin, quotaSize: 1 });
    await page.goto(site.address.href);
    await paste(user, BREW);
    await says("3 gp a week");
    await saveNew(user);
    await page.getByRole("dialog").filter({ hasText: "storage is full" }).waitFor();
    await page.reload();
    await says("3 gp a week");
  });
});

test("a browser that blocks site data still answers, and says that it keeps nothing", async (context) => {
  const [site, profile] = [await publish(context), await scratch(context)];
  await mkdir(join(profile, "Default"));
  const blocked = { profile: { default_content_setting_values: { cookies: 2 } } };
  await writeFile(join(profile, "Default/Preferences"), JSON.stringify(blocked));
  await visit(profile, site.address, async (user) => {
    await paste(user, BREW);
    await user.says("3 gp a week");
    await user.page.locator("#not-kept").filter({ hasText: "refuses to store anything" }).waitFor();
    await saveNew(user);
    await user.page.getByRole("dialog").filter({ hasText: "refuses to store files" }).waitFor();
  });
});
