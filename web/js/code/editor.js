// The text editor: CodeMirror, with marks on lines. It knows nothing of runs.

import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
} from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap, isolateHistory } from '@codemirror/commands';
import { javascript, javascriptLanguage } from '@codemirror/lang-javascript';
import { bracketMatching, indentOnInput } from '@codemirror/language';
import { Annotation, RangeSet, StateEffect, StateField, Transaction } from '@codemirror/state';
import {
  Decoration,
  EditorView,
  GutterMarker,
  gutterLineClass,
  keymap,
  lineNumbers,
} from '@codemirror/view';
import { el } from '../shell/dom.js';
import { t } from '../shell/i18n.js';
import { completeNode } from './completion.js';
import { theme } from './theme.js';

/** @typedef {'added' | 'ran' | 'decided' | 'failed'} Mark */

/** On a change that the page makes, and not the user. @type {import('@codemirror/state').AnnotationType<boolean>} */
const isShown = Annotation.define();
/** @type {import('@codemirror/state').StateEffectType<{ mark: Mark, lines: number[] }>} */
const setMark = StateEffect.define();

class LineMark extends GutterMarker {
  /** @param {Mark} mark */
  constructor(mark) {
    super();
    this.elementClass = mark;
  }
}

/** The marks stay with their lines while the text changes around them. */
const marks = StateField.define({
  create: () => /** @type {RangeSet<LineMark>} */ (RangeSet.empty),
  update(old, { changes, effects, newDoc }) {
    let set = old.map(changes);
    for (const effect of effects) {
      if (!effect.is(setMark)) continue;
      const { mark, lines } = effect.value;
      const starts = lines.map((line) => lineAt(newDoc, line).from);
      set = set.update({
        filter: (_from, _to, { elementClass }) => elementClass !== mark,
        add: starts.map((start) => new LineMark(mark).range(start)),
        sort: true,
      });
    }
    return set;
  },
  provide: (field) => [
    gutterLineClass.from(field),
    EditorView.decorations.from(field, (set) => {
      const lines = [];
      for (const at = set.iter(); at.value; at.next())
        lines.push(Decoration.line({ class: at.value.elementClass }).range(at.from));
      return Decoration.set(lines, true);
    }),
  ],
});

/** An error at the end of the text may name a line past it. @param {import('@codemirror/state').Text} doc @param {number} line */
const lineAt = (doc, line) => doc.line(Math.max(1, Math.min(line, doc.lines)));

/**
 * Left to itself, the browser would give the new text the old one's colour, in a style that the page's policy forbids.
 * @param {InputEvent} event @param {EditorView} view
 */
function typeOverSelection({ inputType, data }, view) {
  const { state } = view;
  const { from, to, empty } = state.selection.main;
  if (empty || inputType !== 'insertText' || data === null) return false;
  const replace = () =>
    state.update(state.replaceSelection(data), { userEvent: 'input.type', scrollIntoView: true });
  const handlers = state.facet(EditorView.inputHandler);
  if (!handlers.some((handle) => handle(view, from, to, data, replace))) view.dispatch(replace());
  return true;
}

export class Editor {
  element = el('div', { class: 'code-editor' });
  #view;

  /** @param {(removed: number) => void} onEdit Told how many characters the user's edit took out. */
  constructor(onEdit) {
    // The page's policy forbids style elements. In a shadow root CodeMirror adopts a sheet instead.
    const root = this.element.attachShadow({ mode: 'open' });
    this.#view = new EditorView({
      parent: root,
      root,
      extensions: [
        lineNumbers(),
        history(),
        indentOnInput(),
        bracketMatching(),
        closeBrackets(),
        autocompletion({ icons: false }),
        javascript(),
        javascriptLanguage.data.of({ autocomplete: completeNode }),
        // With no completion on offer, Tab moves the focus on as it does anywhere.
        keymap.of([
          { key: 'Tab', run: acceptCompletion },
          ...closeBracketsKeymap,
          ...defaultKeymap,
          ...historyKeymap,
        ]),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of(() => ({ 'aria-label': t('code.label'), tabindex: '0' })),
        EditorView.domEventHandlers({
          // The page opens a dropped file as a run of its own.
          drop: (event) => Boolean(event.dataTransfer?.files.length),
          beforeinput: typeOverSelection,
        }),
        EditorView.updateListener.of(({ docChanged, transactions, changes }) => {
          if (!docChanged || transactions.some((it) => it.annotation(isShown))) return;
          let removed = 0;
          changes.iterChangedRanges((from, to) => {
            removed += to - from;
          });
          onEdit(removed);
        }),
        marks,
        theme,
      ],
    });
    // Outside the shadow root these would not look like typing, and the page would act on them.
    for (const type of ['keydown', 'paste'])
      this.element.addEventListener(type, (event) => event.stopPropagation());
  }

  get text() {
    return this.#view.state.doc.toString();
  }

  get hasFocus() {
    return this.#view.hasFocus;
  }

  /** Shows another text, as one step that the editor's own undo takes back. @param {string} text */
  show(text) {
    const { state } = this.#view;
    if (state.doc.eq(state.toText(text))) return;
    this.#view.dispatch({
      changes: { from: 0, to: state.doc.length, insert: text },
      annotations: [
        isShown.of(true),
        isolateHistory.of('full'),
        Transaction.addToHistory.of(state.doc.length > 0),
      ],
      selection: { anchor: 0 },
      scrollIntoView: true,
    });
  }

  /** Puts a mark on these lines, and takes it off all others. @param {Mark} mark @param {number[]} lines */
  mark(mark, lines) {
    this.#view.dispatch({ effects: setMark.of({ mark, lines: [...new Set(lines)] }) });
  }

  /** @param {number} line */
  reveal(line) {
    const { from } = lineAt(this.#view.state.doc, line);
    this.#view.dispatch({ effects: EditorView.scrollIntoView(from, { yMargin: 60 }) });
  }

  /** Puts the cursor where a line's code begins. @param {number} line */
  goTo(line) {
    const { from, text } = lineAt(this.#view.state.doc, line);
    this.#view.dispatch({ selection: { anchor: from + text.search(/\S|$/) } });
    this.reveal(line);
    this.#view.focus();
  }
}
