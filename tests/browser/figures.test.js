// The site runs the same Rust on 32 bits, with other vector instructions and another library of logarithms.

import assert from "node:assert/strict";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";

import { SITE, releaseOf } from "./hosts.js";
import { RULES, published } from "./support.js";

const ROOT = join(import.meta.dirname, "../..");
const [SEED, TRIALS] = ["7", "3000"];

/** Other dice would move a figure by a part in a hundred. A logarithm's last bit moves it by far less than this. */
function assertSame(site, command, place) {
  if (typeof site === "number" && Math.abs(site - command) <= 1e-9 * Math.max(1, Math.abs(command))) return;
  if (!site || typeof site !== "object") return assert.equal(site, command, `${place}: ${site} and ${command}`);
  assert.deepEqual(Object.keys(site), Object.keys(command), place);
  for (const key of Object.keys(site)) assertSame(site[key], command[key], `${place}.${key}`);
}

async function asked(page, request, format = "json") {
  const ask = async ([host, job]) => (await (await import(host)).post("work", job)).text();
  return page.evaluate(ask, [`./${await releaseOf(SITE)}/host.js`, { job: "ask", request, format }]);
}

/** Asks both the site and the command line. */
async function compare({ page, run }, ask, of, fields = {}) {
  const flags = Object.entries(fields).flatMap(([name, value]) => [`--${name}`, value]);
  const site = JSON.parse(await asked(page, { ask, of, ...fields }));
  assertSame(site, JSON.parse(run(ask, of, ...flags, "--json")), `${ask} ${of}`);
}

published("every example has the command line's figures for the same seed", async (user) => {
  const files = [...(await readdir(join(ROOT, "scenarios"))), ...(await readdir(join(ROOT, "examples")))];
  const names = files.flatMap((file) => /(.*)\.toml$/.exec(file)?.[1] ?? []);
  assert.ok(names.includes("fishing"));
  for (const name of names) await compare(user, "run", name, { seed: SEED, trials: TRIALS });
});

published("rules that have no tables, and so run in batches, have the command line's figures", async (user) => {
  for (const name of ["banker", "duellist", "landlord"]) {
    for (const file of [`${name}.md`, `${name}.toml`]) {
      await user.write(file, await readFile(join(ROOT, "benches/homebrew", file), "utf8"));
    }
    await user.read(`${name}.toml`);
    await compare(user, "run", `${name}.toml`, { seed: SEED, trials: TRIALS });
  }
});

published("each search has the command line's figures", async (user) => {
  await compare(user, "sweep", "xanathar.gambling", { vary: "level=1..5", seed: SEED });
  await compare(user, "tune", "xanathar.work", { vary: "str=8..20", target: "gold >= 15 gp", seed: SEED });
  await compare(user, "best", "five_bones", { seed: SEED });
  await compare(user, "audit", "srd", { seed: SEED });
  await compare(user, "compare", "caelfall", { level: "5", seed: SEED });
});

published("the deepest rules that are allowed do not overflow the stack", async (user) => {
  const brackets = `${"(1 + ".repeat(38)}d6${")".repeat(38)}`;
  const calls = Array.from({ length: 48 }, (_, depth) => `define f${depth + 1}(x) = f${depth}(x) + 1`);
  const branches = Array.from({ length: 95 }, (_, face) => `  else if roll == ${face + 2}: earn ${face} gp`);
  const rules = [
    ...["```downtime", "define f0(x) = x", ...calls, "activity delve for income", "  spend 1 week"],
    ...[`  roll = ${brackets}${" + 0".repeat(100)}`, "  if roll == 1: earn 1 gp", ...branches],
    ...["  else: earn f48(d4) * 1 gp", "```"],
  ];
  await user.write("deep.md", rules.join("\n"));
  await user.write("deep.toml", '[strategies.delving]\nsteps = ["deep.delve"]\n');
  await user.read("deep.toml");
  await compare(user, "run", "deep.toml", { seed: SEED, trials: TRIALS });
  assert.match(await asked(user.page, { ask: "audit", of: "deep.md" }, "fragment"), /delve/i);
});

published("the page's CSV has the cells of the command line's", async ({ page, write, read, run }) => {
  await write("jobs.md", RULES.replace("else wage", "else d6 * wage"));
  await write("jobs.toml", '[strategies."=1+1, \\"sweeping\\""]\nsteps = ["jobs.sweep_floors"]\n');
  await read("jobs.toml");
  run("run", "jobs.toml", "--data", "figures.csv");
  // An empty cell may be quoted or not, and a small number may be written with an exponent or not.
  const value = (cell) => (/^-?\d/.test(cell) ? Number(cell) : cell.replace(/^""$/, ""));
  const cells = (text) => text.split(/[,\n]/).map(value);
  const site = await asked(page, { ask: "run", of: "jobs.toml" }, "csv");
  assertSame(cells(site), cells(await read("figures.csv")), "csv");
  assert.match(site, /"'=1\+1, ""sweeping"""/);
});
