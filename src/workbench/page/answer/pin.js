// Keeps one state of a scenario, to be shown beside the next.

import { flush } from "../edits.js";
import { byFile } from "../events.js";
import * as files from "../files.js";
import { project } from "../project.js";

/**
 * For each pinned scenario, its text as it was then and that of each file that it read.
 * @type {Map<string, { text: string, others: Record<string, string> } | undefined>}
 */
const pins = byFile();

export const isPinned = () => Boolean(pins.get(project.scenario));

export async function togglePin() {
  const { scenario } = project;
  if (isPinned()) return void pins.delete(scenario);
  await flush();
  if (scenario !== project.scenario) return;
  const read = async (/** @type {string} */ path) => [path, (files.get(path) ?? (await files.load(path))).text];
  pin(scenario, Object.fromEntries(await Promise.all(project.files.map(read))));
}

/**
 * @param {string} scenario
 * @param {Record<string, string>} texts By path. Without the scenario's own, there is no pin.
 */
export function pin(scenario, { [scenario]: text, ...others }) {
  pins.set(scenario, text === undefined ? undefined : { text, others });
}

/** The pinned text of each file, once something has changed from it. */
export function before() {
  const pin = pins.get(project.scenario);
  const texts = pin ? { ...pin.others, [project.scenario]: pin.text } : {};
  return Object.entries(texts).some(([path, text]) => files.get(path)?.text !== text) ? texts : null;
}
