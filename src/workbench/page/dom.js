// Building the page. Text goes in as text, and never as markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {NoInfer<Partial<HTMLElementTagNameMap[Tag]>>} [properties]
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  return fill(Object.assign(document.createElement(tag), properties), ...children);
}

/**
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {...Child} children
 * @returns {Parent}
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flatMap((child) => child || []));
  return parent;
}

/** @param {string} id */
export function part(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {Partial<HTMLButtonElement>} [properties]
 */
export function button(label, onclick, properties = {}) {
  return make("button", { type: "button", onclick, ...properties }, label);
}

/**
 * By the second click, another button may have moved under the pointer.
 * @param {HTMLElement} parent
 */
export function ignoreDoubleClicks(parent) {
  const isRepeat = (/** @type {MouseEvent} */ event) => event.detail > 1 && event.target instanceof HTMLButtonElement;
  parent.addEventListener("click", (event) => isRepeat(event) && event.stopPropagation(), true);
}

/**
 * Tabs that the arrow keys move between. Returns the way to mark one as chosen.
 * @param {HTMLElement} list
 * @param {[name: string, label: string, about?: string][]} entries
 * @param {(name: string) => void} choose
 */
export function tabs(list, entries, choose) {
  const all = entries.map(([name, label, title = ""]) =>
    button(label, () => choose(name), { role: "tab", name, title }),
  );
  fill(list, ...all).onkeydown = ({ key, target }) => {
    const shown = all.filter((tab) => tab.offsetParent);
    const move = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const next = move && shown.at((shown.findIndex((tab) => tab === target) + move) % shown.length);
    if (!next) return;
    next.focus();
    next.click();
  };
  return (/** @type {string} */ name) => {
    for (const tab of all) {
      tab.ariaSelected = String(tab.name === name);
      tab.tabIndex = tab.name === name ? 0 : -1;
    }
  };
}
