// The shapes of what the server sends and takes. This file is only for the type checker.

/**
 * @typedef {{ file: string, line: number, column: number, length: number, text: string, path: Path | null }} Place
 * @typedef {{ message: string, warning?: boolean, help?: string | null, place?: Place | null }} Problem
 * @typedef {{ name: string, rulebook: string, about: string | null, purposes: string[] }} Activity
 * @typedef {{ name: string, title: string, activities: Activity[] }} Rulebook
 * @typedef {{ path: string, kind: "rulebook" | "scenario" | "character" }} Listed
 * @typedef {{ text: string, version: string }} Opened
 * @typedef {Record<string, string | number | undefined | (string | undefined)[]>} Fields
 * @typedef {{ ask: string } & Fields} Question A request, with the keys of a scenario's `[[analyses]]`.
 * @typedef {(string | number)[]} Path Keys of tables and places in lists, from the top of a scenario.
 * @typedef {{ path: Path, value?: unknown, rename?: string }} Change
 */

/**
 * @typedef {object} Welcome
 * @property {string} folder
 * @property {Listed[]} files
 * @property {{ name: string, title: string | null }[]} examples
 * @property {{ rulebooks: Rulebook[], classes: string[] }} library
 */

/**
 * @typedef {object} Control
 * @property {string} name
 * @property {string} value
 * @property {string | null} [about]
 * @property {string} [blank] What it means to give no value.
 * @property {string[]} [choices] These make it a menu.
 * @property {Record<string, string>} [labels] What to call a choice, where that is not its own name.
 * @property {string[]} [stops] These make it a slider.
 * @property {string[]} [suggestions] What a box offers.
 * @property {string | null} [problem] Why its value cannot be used.
 * @property {string} [field] The key of the request that it gives, if that is not its name.
 * @property {boolean} [isStepped] Whether it is a count, with buttons for the previous and the next.
 * @property {number} [most] Where such a count ends, if that is known.
 * @property {string[]} [resets] The other inputs whose values mean nothing once this changes.
 */

/**
 * @typedef {{ name: string, numbers: Control[], training: Record<string, number> }} Character
 * @typedef {{ action: string, options: Control[] }} Step
 * @typedef {{ name: string, steps: Step[] }} Strategy
 */

/**
 * @typedef {object} Form
 * @property {unknown} written The scenario's own keys, apart from what classes and defaults add.
 * @property {number} trials
 * @property {Character[]} characters
 * @property {Strategy[]} strategies
 * @property {Record<string, Control[]>} rulings By rulebook.
 * @property {string[]} rulebooks Every one in use, built in or not.
 * @property {string[]} classes
 * @property {string[]} skills
 * @property {string[]} traits
 * @property {Record<string, string>} stocks Each with an amount to start from.
 * @property {string[]} tallies
 * @property {{ usual: Record<string, string | null>, paces: string[] }} campaign
 * @property {Words} words
 */

/**
 * @typedef {object} Words
 * @property {string} money Such as "gold" or "credits".
 * @property {{ few: string, many: string }} coins Amounts for examples.
 * @property {string | null} score
 * @property {string[]} measures The score, and the stocks and numbers that the steps change.
 */

/**
 * @typedef {object} Description
 * @property {Form | null} form
 * @property {Problem[]} problems
 * @property {string[]} files
 * @property {Rulebook[]} neighbours
 * @property {boolean} unbuilt
 * @property {string | null} followed The scenario's text, with the new name of an activity that has been renamed.
 */

/**
 * @typedef {{ deed: "change", changes: Change[] }} Changing
 * @typedef {{ deed: "show", name: string, text: string }} Showing
 * @typedef {{ deed: "keep", name: string, found: object }} Keeping
 * @typedef {{ label: string, finding: string | null } & (Changing | Showing | Keeping)} Offer
 * @typedef {{ html: string, offers?: Offer[], pages?: number | null }} Fragment An answer, as the page shows it.
 */

/** @typedef {string | { tag: keyof HTMLElementTagNameMap, to?: string, children: Markup[] }} Markup */

export {};
