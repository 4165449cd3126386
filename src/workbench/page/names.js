// Names and paths, as a reader and as the rules spell them.

/** @param {string} name */
export function words(name) {
  const spaced = name.replaceAll("_", " ").replace(/\b(dc|srd)\b/g, (short) => short.toUpperCase());
  return spaced.charAt(0).toUpperCase() + spaced.slice(1);
}

/**
 * As in a scenario, case and punctuation do not tell names apart.
 * @param {string} one
 * @param {string} other
 */
export function same(one, other) {
  const bare = (/** @type {string} */ name) =>
    name
      .toLowerCase()
      .replace(/['’]/g, "")
      .replace(/[\s_-]+/g, "_");
  return bare(one) === bare(other);
}

/**
 * The name, or the first numbered one like it that is free.
 * @param {string} name
 * @param {(name: string) => boolean} isTaken
 * @param {string} [joint]
 */
export function unused(name, isTaken, joint = "_") {
  let chosen = name;
  for (let number = 2; isTaken(chosen); number += 1) chosen = `${name}${joint}${number}`;
  return chosen;
}

/** @param {string} path */
export function split(path) {
  const [, folder = "", stem = "", ending = ""] = /^(.*\/)?(.*?)(\.[^.]*)?$/.exec(path) ?? [];
  return { folder, stem, ending };
}

/** @param {string} path */
export const isRulebook = (path) => /\.(md|markdown)$/i.test(path);

/**
 * Whether a scenario's text seems to name a rulebook or a character beside it, as in `"jobs.md"` or `"jobs.sweep"`.
 * @param {string} scenario
 * @param {string} text
 * @param {string} path
 */
export function mentions(scenario, text, path) {
  const { folder, stem, ending } = split(path);
  const isBeside = folder === split(scenario).folder && (isRulebook(path) || ending.toLowerCase() === ".json");
  return isBeside && ['"', "'"].some((quote) => text.includes(`${quote}${stem}.`));
}
