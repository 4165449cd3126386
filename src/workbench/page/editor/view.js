// CodeMirror, set up for this page.

import { byFile, on } from "../events.js";
import { isRulebook } from "../names.js";
import { richText } from "../paste.js";
import * as cm from "../vendor/codemirror.min.js";
import { completion } from "./completion.js";
import { isInRules, languageOf } from "./syntax.js";

/** @import { Place, Problem } from "../types.js" */

/** Marks a change that was not typed in this editor. */
const ELSEWHERE = "elsewhere";

const theme = cm.EditorView.theme({
  "&": { height: "100%", fontSize: "13px", background: "var(--paper)" },
  "&.cm-focused": { outline: "2px solid var(--focus)", outlineOffset: "-2px" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.55" },
  ".cm-gutters": { background: "var(--wash)", color: "var(--muted)", border: "none" },
  ".cm-activeLine, .cm-activeLineGutter": { background: "light-dark(#0044880a, #ffffff0d)" },
  ".cm-content": { caretColor: "var(--ink)" },
  ".cm-cursor": { borderColor: "var(--ink)" },
  ".cm-panels, .cm-tooltip, .cm-textfield, .cm-button": { color: "var(--ink)", background: "var(--wash)" },
  ".cm-tooltip": { maxWidth: "32em" },
  ".cm-tooltip-autocomplete": { background: "var(--paper)", boxShadow: "0 6px 24px #0002" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { maxWidth: "min(32em, 90vw)", fontFamily: "var(--mono)" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "3px 8px" },
  ".cm-completionDetail": { marginLeft: "1em", font: "12px var(--sans)", opacity: 0.75 },
  ".tok-heading, .tok-keyword": { color: "var(--accent)", fontWeight: "bold" },
  ".tok-propertyName": { color: "var(--accent)" },
  ".tok-atom": { color: "light-dark(#882255, #f2a3cb)", fontWeight: "bold" },
  ".tok-number": { color: "light-dark(#9a4a00, #f2b877)" },
  ".tok-string": { color: "light-dark(#11662f, #8fdba6)" },
  ".tok-comment, .tok-meta": { color: "var(--muted)" },
});

const richPaste = cm.EditorView.domEventHandlers({
  paste(event, view) {
    const text = richText(event);
    if (text !== null) view.dispatch(view.state.replaceSelection(`\n${text}`), { scrollIntoView: true });
    return text !== null;
  },
});

export class Editor {
  /**
   * @param {HTMLElement} host
   * @param {(path: string, text: string) => void} typed
   */
  constructor(host, typed) {
    // In a shadow root CodeMirror adopts its styles, where otherwise the page's policy would refuse them as inline.
    const root = host.attachShadow({ mode: "open" });
    this.view = new cm.EditorView({ parent: root, root });
    this.typed = typed;
    this.path = "";
    /** Each file that is out of sight, with its cursor and what Ctrl-Z can undo. @type {Map<string, cm.EditorState | undefined>} */
    this.states = byFile();
    on("moved", (from, to) => from === this.path && (this.path = to));
  }

  /**
   * @param {string} path
   * @param {string} text
   * @param {boolean} readOnly
   */
  show(path, text, readOnly) {
    if (path !== this.path) {
      this.states.set(this.path, this.view.state);
      this.path = path;
      const kept = this.states.get(path);
      this.view.setState(kept?.readOnly === readOnly ? kept : this.newState(path, text, readOnly));
    }
    this.catchUp(text);
  }

  /**
   * Takes in a change that was made elsewhere, as one that Ctrl-Z can undo.
   * @param {string} text
   */
  catchUp(text) {
    const [old, now] = [this.view.state.doc.toString(), this.view.state.toText(text).toString()];
    if (old === now) return;
    const shorter = Math.min(old.length, now.length);
    let [start, end] = [0, 0];
    while (start < shorter && old[start] === now[start]) start += 1;
    while (start + end < shorter && old.at(-1 - end) === now.at(-1 - end)) end += 1;
    const changes = { from: start, to: old.length - end, insert: now.slice(start, now.length - end) };
    this.view.dispatch({ changes, userEvent: ELSEWHERE });
  }

  /**
   * @param {string} path
   * @param {string} text
   * @param {boolean} readOnly
   */
  newState(path, text, readOnly) {
    const extensions = [
      cm.lineNumbers(),
      cm.lintGutter(),
      cm.history(),
      cm.highlightActiveLine(),
      cm.bracketMatching(),
      cm.syntaxHighlighting(cm.classHighlighter),
      // Every file has this, since it acts a moment after the focus leaves, when another file may be showing.
      completion(() => this.path),
      readOnly || !isRulebook(path) ? [] : richPaste,
      cm.keymap.of([...cm.defaultKeymap, ...cm.historyKeymap, ...cm.searchKeymap, cm.indentWithTab]),
      cm.EditorState.readOnly.of(readOnly),
      cm.EditorView.lineWrapping,
      cm.EditorView.contentAttributes.of(() => ({ "aria-label": `Text of ${this.path}` })),
      cm.EditorView.updateListener.of(({ transactions, state }) => {
        const isTyped = transactions.some((each) => each.docChanged && !each.isUserEvent(ELSEWHERE));
        if (isTyped) this.typed(this.path, state.doc.toString());
      }),
      languageOf(path),
      theme,
    ];
    return cm.EditorState.create({ doc: text, extensions });
  }

  /**
   * Adds some paragraphs after the one that has the cursor, or at the end if the cursor has not been moved.
   * @param {string} text
   */
  insert(text) {
    const { doc, selection } = this.view.state;
    let last = selection.main.head === 0 ? doc.lines : doc.lineAt(selection.main.head).number;
    while (last < doc.lines && (isInRules(doc, last) || doc.line(last + 1).text.trim())) last += 1;
    const line = doc.line(last);
    const gap = line.text.trim() ? "\n\n" : "\n";
    const anchor = line.to + gap.length;
    this.view.dispatch({ changes: { from: line.to, insert: gap + text }, selection: { anchor } });
    this.view.dispatch({ effects: cm.EditorView.scrollIntoView(anchor, { y: "start", yMargin: 40 }) });
    this.view.focus();
  }

  /** @param {Place} place */
  range({ line, column, length }) {
    const { doc } = this.view.state;
    const { from, to } = doc.line(Math.min(line, doc.lines));
    return { from: Math.min(from + column, to), to: Math.min(from + column + length, to) };
  }

  /** @param {Problem[]} problems */
  mark(problems) {
    const marks = problems.flatMap(({ place, warning, message, help }) => {
      const severity = /** @type {"warning" | "error"} */ (warning ? "warning" : "error");
      return place?.file === this.path
        ? { ...this.range(place), severity, message: help ? `${message}\n${help}` : message }
        : [];
    });
    this.view.dispatch(cm.setDiagnostics(this.view.state, marks));
  }

  /** @param {Place} place */
  select(place) {
    const { from, to } = this.range(place);
    this.view.dispatch({
      selection: { anchor: from, head: to },
      effects: cm.EditorView.scrollIntoView(from, { y: "center" }),
    });
    this.view.focus();
  }
}
