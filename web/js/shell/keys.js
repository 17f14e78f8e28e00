// Keyboard shortcuts.

import { menuEntries } from './features.js';
import { isTyping } from './imports.js';
import { wasClicked, watchPointer } from './pointer.js';

/** @typedef {import('./app.js').Command & { key: string, shown?: string }} Shortcut */

/** @param {string} selector */
const first = (selector) => /** @type {HTMLElement | null} */ (document.querySelector(selector));

/** @type {Shortcut[]} */
const PLAYBACK = [
  { key: ' ', shown: 'Space', label: 'keys.toggle', run: ({ current }) => current.toggle() },
  {
    key: 'ArrowRight',
    shown: '→',
    label: 'playback.forward',
    run: ({ current }) => current.step(true),
  },
  {
    key: 'ArrowLeft',
    shown: '←',
    label: 'playback.back',
    run: ({ current }) => current.step(false),
  },
  { key: '0', label: 'playback.restart', run: ({ current }) => current.rewind() },
  {
    key: 'h',
    label: 'keys.heartbeats',
    run: ({ current }) => current.set({ heartbeats: !current.heartbeats }),
  },
  {
    key: 'n',
    label: 'keys.nodes',
    run: () => first('#stage .spots [tabindex="0"]')?.focus(),
  },
  {
    key: 'i',
    label: 'keys.inspector',
    async run({ inspector, views, embedded }) {
      if (views.current || embedded) return;
      await inspector.show('inspector');
      (first('#inspector .offers button:enabled') ?? first('#inspector select'))?.focus();
    },
  },
  { key: 't', label: 'keys.timeline', run: () => first('#playback .timeline')?.focus() },
  {
    key: 'Escape',
    shown: 'Esc',
    label: 'inspector.close',
    run({ current, inspector }) {
      inspector.show(null);
      current.set({ selected: 'all' });
    },
  },
  { key: 'Ctrl+z', shown: 'Ctrl Z', label: 'figure.undo', run: ({ current }) => current.undo() },
  {
    key: 'Ctrl+Shift+z',
    shown: 'Ctrl Shift Z',
    label: 'figure.redo',
    run: ({ current }) => current.redo(),
  },
];

export const shortcuts = /** @type {Shortcut[]} */ ([
  ...PLAYBACK,
  { key: 's', label: 'share.button', run: () => first('[popovertarget=share]')?.click() },
  ...menuEntries.filter(({ key }) => key),
]);

/** @param {KeyboardEvent} event */
function chord({ key, ctrlKey, metaKey, shiftKey }) {
  // The list shows capitals, and Caps Lock may be on.
  const name = key.length === 1 ? key.toLowerCase() : key;
  return ctrlKey || metaKey ? `Ctrl+${shiftKey ? 'Shift+' : ''}${name}` : name;
}

/** A feature takes a key over by calling `preventDefault` before it reaches the window. @param {import('./app.js').App} app */
export function listenForKeys(app) {
  watchPointer();
  window.addEventListener('keydown', (event) => {
    if (event.defaultPrevented || event.altKey || isTyping(event)) return;
    if (document.querySelector('dialog[open], :popover-open')) return;
    const pressable = event.key === ' ' && first(':is(button, summary, [type=checkbox]):focus');
    if (pressable && !wasClicked(pressable)) return;
    const shortcut = shortcuts.find(({ key }) => key === chord(event));
    const noPlayback = app.views.current && !app.views.current.playback;
    if (!shortcut || (PLAYBACK.includes(shortcut) ? noPlayback : app.embedded)) return;
    event.preventDefault();
    // Some browsers press a focused button when Space comes up, whatever became of its going down.
    if (pressable) pressable.blur();
    shortcut.run(app);
  });
}
