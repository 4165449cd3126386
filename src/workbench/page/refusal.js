// What either host throws in place of a reply.

/** @import { Problem } from "./types.js" */

/** What the host said was wrong. */
export class Refusal extends Error {
  /** @param {Problem[]} problems */
  constructor(problems) {
    super(problems[0]?.message);
    this.problems = problems;
  }
}

/** The host cannot be asked for now: a server has stopped, say, or has been started again with another token. */
export class Unreachable extends Refusal {}

export const tooLarge = () =>
  new Refusal([{ message: "this is too large", help: "take out any embedded images, or split the file" }]);
