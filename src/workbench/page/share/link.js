// A project as the text of a link: `#share=VERSION.DATA.end`, where the data is JSON, deflated, in base64url.

import { Refusal } from "../api.js";

/**
 * Links outlive releases, so any change to this shape that an older page would misread needs a new version.
 * @typedef {object} Shared
 * @property {string} scenario One of the files.
 * @property {Record<string, string>} files Texts, by their paths from the project's own folder.
 * @property {Record<string, string>} pinned Likewise, as they were when the result was pinned. Empty without a pin.
 * @property {Record<string, string>} view The parts of the route.
 * @property {Record<string, Record<string, string>>} inputs What is set above each tab's answer.
 */

const VERSION = 1;
/** In bytes, unpacked. It is the limit on any one file. */
const LARGEST = 10_000_000;
const MOST_FILES = 250;
/** Each slice is unpacked whole, and can grow a thousandfold. */
const SLICE = 1024;
/** No part of a path is empty, hidden or `..`, or has a letter that some system gives a meaning to. */
const SAFE_PATH = /^(?!.*[\\:\p{Cc}])([^./][^/]*\/)*[^./][^/]*\.(md|markdown|toml|json)$/isu;
const LONGEST_PATH = 250;

const ASK_AGAIN = "ask whoever sent it for the file that Share offers, and drop that on this page";

/** @param {string} message */
export const badLink = (message, help = ASK_AGAIN) => new Refusal([{ message, help }]);
const damaged = () => badLink("this link has been changed on its way here, and cannot be read");
const tooLarge = () =>
  badLink(
    `a shared project can have at most ${MOST_FILES} files, and ${LARGEST / 1e6} MB in all`,
    "take out any embedded images, or send the files themselves",
  );

/**
 * Whether some text is a link, and not a document that has one in it.
 * @param {string} text
 */
export const isLink = (text) => /^\s*[^\s#]*#share=/.test(text);

/**
 * The fragment, from its `#`.
 * @param {Shared} shared
 */
export async function pack(shared) {
  const json = new Blob([JSON.stringify(shared)]);
  if (json.size > LARGEST || Object.keys(shared.files).length > MOST_FILES) throw tooLarge();
  const deflated = await new Response(json.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const data = btoa(Array.from(new Uint8Array(deflated), (byte) => String.fromCharCode(byte)).join(""));
  return `#share=${VERSION}.${data.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}.end`;
}

/** @param {string} data */
async function inflate(data) {
  const packed = atob(data.replaceAll("-", "+").replaceAll("_", "/"));
  let [read, size] = [0, 0];
  const slices = new ReadableStream({
    pull(stream) {
      if (read >= packed.length) return stream.close();
      stream.enqueue(Uint8Array.from(packed.slice(read, (read += SLICE)), (letter) => letter.charCodeAt(0)));
    },
  });
  const reader = slices.pipeThrough(new DecompressionStream("deflate")).getReader();
  const pieces = [];
  for (let piece; (piece = (await reader.read()).value); pieces.push(piece)) {
    size += piece.length;
    if (size <= LARGEST) continue;
    await reader.cancel();
    throw tooLarge();
  }
  return new Blob(pieces).text();
}

/**
 * @param {unknown} table
 * @param {(value: unknown) => boolean} [fits]
 * @returns {boolean}
 */
function isTable(table, fits = (value) => typeof value === "string") {
  return table instanceof Object && !Array.isArray(table) && Object.values(table).every(fits);
}

/**
 * A stranger may have made the link, so nothing in it is taken on trust.
 * @param {string} link
 * @returns {Promise<Shared>}
 */
export async function unpack(link) {
  // A mail program may have broken it into lines.
  const code = link.slice(link.indexOf("#share=")).replace(/\s/g, "");
  const [, version, data] = /^#share=(\d*)(?:\.([^.]*)\.end)?/.exec(code) ?? [];
  if (Number(version) > VERSION) {
    throw badLink("this link was made by a newer version of downtime", "update downtime, and open the link again");
  }
  if (data === undefined) throw badLink("this link has been cut short, as chat programs do to a long one");
  /** @type {Shared} */
  const shared = await inflate(data)
    .then(JSON.parse)
    .catch((error) => Promise.reject(error instanceof Refusal ? error : damaged()));
  const { scenario, files, pinned, view, inputs } = { ...shared };
  const isWhole = [files, pinned, view].every((each) => isTable(each)) && isTable(inputs, (each) => isTable(each));
  if (!isWhole || !Object.keys(files).includes(scenario)) throw damaged();
  if ([files, pinned].some((each) => Object.keys(each).length > MOST_FILES)) throw tooLarge();
  const isSafe = (/** @type {string} */ path) => path.length <= LONGEST_PATH && SAFE_PATH.test(path);
  if (!Object.keys({ ...files, ...pinned }).every(isSafe)) {
    throw badLink("this link has a file that is not a rulebook, a scenario or a character of its own project");
  }
  return shared;
}

/**
 * The same project, with each path changed wherever it is named.
 * @param {Shared} shared
 * @param {(path: string) => string} move
 * @returns {Shared}
 */
export function moved({ scenario, files, pinned, view, inputs }, move) {
  /** @typedef {Record<string, string>} Table */
  const byPath = (/** @type {Table} */ texts) =>
    Object.fromEntries(Object.entries(texts).map(([path, text]) => [move(path), text]));
  const naming = (/** @type {Table} */ values) =>
    Object.fromEntries(Object.entries(values).map(([key, it]) => [key, Object.hasOwn(files, it) ? move(it) : it]));
  return {
    scenario: move(scenario),
    files: byPath(files),
    pinned: byPath(pinned),
    view: naming(view),
    inputs: Object.fromEntries(Object.entries(inputs).map(([command, values]) => [command, naming(values)])),
  };
}
