// The editor's look. The page's colours reach into its shadow root, so it follows the theme.

import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { EditorView } from '@codemirror/view';
import { tags } from '@lezer/highlight';

const colours = HighlightStyle.define([
  { tag: tags.keyword, color: 'var(--shade-3)' },
  { tag: [tags.string, tags.special(tags.string), tags.regexp], color: 'var(--shade-2)' },
  { tag: [tags.number, tags.bool, tags.null], color: 'var(--shade-1)' },
  { tag: [tags.variableName, tags.propertyName].map(tags.function), color: 'var(--shade-0)' },
  { tag: tags.function(tags.definition(tags.variableName)), fontWeight: '700' },
  { tag: tags.comment, color: 'var(--muted)' },
]);

const layout = EditorView.theme({
  '&': { height: '100%', backgroundColor: 'var(--surface)' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { fontFamily: 'var(--mono)', lineHeight: '1.5', scrollbarWidth: 'thin' },
  '.cm-content': { caretColor: 'var(--ink)' },
  // The rest of a wrapped line stands further in than most lines begin.
  '.cm-line': { paddingLeft: 'calc(8ch + 6px)', textIndent: '-8ch' },
  '.cm-gutters': {
    borderColor: 'var(--line)',
    backgroundColor: 'var(--surface)',
    color: 'var(--muted)',
  },
  '.cm-lineNumbers .cm-gutterElement': { minWidth: 'calc(4ch + 8px)' },
  '&.cm-focused .cm-matchingBracket': {
    backgroundColor: 'transparent',
    outline: '1px solid var(--muted)',
  },

  '.cm-gutterElement.added::before': { content: '"+"', float: 'left', color: 'var(--grant)' },
  '.cm-gutterElement.ran': { color: 'var(--ink)', boxShadow: 'inset -3px 0 var(--accent)' },
  '.cm-gutterElement.decided': { color: 'var(--ink)', fontWeight: '700' },
  '.cm-gutterElement:is(.decided, .failed)::before': { float: 'left', content: '"▸"' },
  '.cm-gutterElement.failed::before': { content: '"×"', color: 'var(--refusal)' },
  '.cm-line.decided': { backgroundColor: 'color-mix(in srgb, var(--tint-0) 55%, transparent)' },
  '.cm-line.failed': { backgroundColor: 'color-mix(in srgb, var(--danger-tint) 70%, transparent)' },

  '.cm-tooltip': {
    border: '1px solid var(--rule)',
    borderRadius: '4px',
    backgroundColor: 'var(--surface)',
    boxShadow: 'var(--shadow)',
  },
  '.cm-tooltip.cm-tooltip-autocomplete > ul': { fontFamily: 'var(--mono)' },
  '.cm-tooltip.cm-tooltip-autocomplete > ul > li': { padding: '3px 8px' },
  '.cm-tooltip.cm-tooltip-autocomplete > ul > li[aria-selected]': {
    backgroundColor: 'var(--accent)',
    color: 'var(--on-colour)',
  },
  '.cm-completionDetail': { marginLeft: '0', fontStyle: 'normal' },
  '.cm-tooltip.cm-completionInfo': { padding: '6px 10px', fontFamily: 'var(--sans)' },
});

export const theme = [layout, syntaxHighlighting(colours)];
