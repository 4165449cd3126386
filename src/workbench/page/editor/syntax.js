// Highlighting for rulebooks: Markdown's headings and tables, and the rules inside `downtime` blocks.

import { StreamLanguage, toml } from "../vendor/codemirror.min.js";

const KEYWORDS = new Set(
  `activity procedure define option given works ruling because plausible stand_in stock worth number ability trait skill
   uses tally failure milestone unit report extends spend wait costing every earn pay gain use learn requires reroll if
   then else match while until repeat times for in to from scale break stop return do and or not is of with where per
   keep drop explode highest lowest read nothing choose among gives overlaps gaps`.split(/\s+/),
);

const FENCE = /^\s*```.*/;
const OPENS_RULES = /```\s*downtime/;

const rulebook = StreamLanguage.define({
  startState: () => ({ inRules: false, inTable: false }),
  token(stream, state) {
    if (stream.sol()) {
      state.inTable = /^\s*\|/.test(stream.string);
      if (stream.match(FENCE)) {
        state.inRules = OPENS_RULES.test(stream.string);
        return "meta";
      }
      if (!state.inRules && stream.match(/^#+ .*/)) return "heading";
    }
    if (!state.inRules && !state.inTable) {
      stream.skipToEnd();
      return null;
    }
    if (state.inTable && stream.match(/^\|[\s:|-]*-[\s:|-]*$|^\|/)) return "meta";
    if (stream.match(/^\d*d(\d+|%)/)) return "atom";
    if (stream.match(/^\d[\d_]*([.,]\d+)*( ?(%|[csegp]p\b|(minute|hour|day|week|month|year)s?\b))?/)) return "number";
    if (state.inRules && stream.match(/^#.*/)) return "comment";
    if (state.inRules && stream.match(/^["“][^"”]*["”]?/)) return "string";
    if (!stream.match(/^\w+/)) stream.next();
    return state.inRules && KEYWORDS.has(stream.current().toLowerCase()) ? "keyword" : null;
  },
});

const scenario = StreamLanguage.define(toml);

/**
 * Whether a block of rules is still open at the end of a line.
 * @param {import("../vendor/codemirror.min.js").EditorState["doc"]} doc
 * @param {number} line
 */
export const isInRules = (doc, line) =>
  OPENS_RULES.test([...doc.iterLines(1, line + 1)].findLast((text) => FENCE.test(text)) ?? "");

/** @param {string} path */
export function languageOf(path) {
  if (/\.toml$/i.test(path)) return scenario;
  return /\.json$/i.test(path) ? [] : rulebook;
}
