// The Code tab: a script's text, what became of it, and the lines that the present event ran.

import { button, el } from '../shell/dom.js';
import { eventTime } from '../shell/event-time.js';
import { download } from '../shell/files.js';
import { formatTime, t } from '../shell/i18n.js';
import { icon } from '../shell/icons.js';
import { chooseScript } from './chooser.js';
import { addedLines } from './course.js';
import { areDraftsStored, nameIn } from './drafts.js';
import { Editor } from './editor.js';
import { callAtPlayhead, failureOf, startHunt } from './run.js';
import { Typing } from './typing.js';

/** @param {string} text */
function save(text) {
  const name = nameIn(text)
    ?.toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? ['algorithm'];
  download(`${name.join('-')}.js`, text, 'text/javascript');
}

/** @param {HTMLElement} host @param {import('../shell/app.js').App} app @returns {import('../shell/app.js').Mounted} */
export function mount(host, app) {
  const { session } = app;
  const typing = new Typing(session);
  const editor = new Editor((removed) => typing.write(editor.text, removed));
  const hunt = button('code.hunt', huntText, { class: 'button primary' });
  const status = el('p', { class: 'code-status', role: 'status' });
  const unstored = el('p', { class: 'error', t: 'code.unstored', hidden: true });
  const tools = [button('code.open', () => chooseScript(app)), button('code.save', saveText)];
  host.append(
    editor.element,
    el(
      'div',
      { class: 'code-bar' },
      status,
      el('div', { class: 'offers' }, ...tools, hunt),
      unstored,
    ),
  );
  host.addEventListener('keydown', saveOnShortcut, true);
  /** What the status line was made from. */
  let said = '';
  /** @type {import('./run.js').Call | null} */
  let marked = null;

  function saveText() {
    save(typing.text);
  }

  /** @param {KeyboardEvent} event */
  function saveOnShortcut(event) {
    if (event.key !== 's' || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    saveText();
  }

  async function huntText() {
    await typing.run();
    if (typing.isRunning) startHunt(app);
  }

  /** @param {string} text @param {() => unknown} onclick */
  const link = (text, onclick) => el('button', { type: 'button', class: 'link', onclick }, text);

  /** @param {import('./run.js').Failure} failure */
  function describeFailure({ message, line, at_ms }) {
    async function goThere() {
      await typing.run({ mayFail: true });
      session.pause();
      session.scrub(at_ms ?? 0);
    }
    return [
      line ? link(t('code.line', { line }), () => editor.goTo(line)) : '',
      ` ${message} `,
      at_ms === undefined ? '' : link(t('code.goTo', { time: formatTime(at_ms) }), goThere),
      typing.refusal && !failureOf(session.player)
        ? el('span', { class: 'hint' }, ' ', t('code.lastGood'))
        : '',
    ];
  }

  /** @param {import('../core').ViolationView} violation */
  function describeViolation({ at_ms, event }) {
    const time = eventTime(session, at_ms, event);
    const go = link(t('code.goTo', { time }), () => session.seekEvent(event));
    return [t('code.broken'), ' ', go];
  }

  function showStatus() {
    if (host.hidden) return;
    const failure = typing.refusal ?? failureOf(session.player);
    const { violations, explored_ms, end_ms } = session.player.timeline();
    const [violation] = violations;
    const calm = t(explored_ms < end_ms ? 'code.running' : 'code.holds');
    unstored.hidden = app.embedded || areDraftsStored();
    hunt.disabled = typing.refusal !== null;
    editor.mark('failed', failure?.line ? [failure.line] : []);
    const key = JSON.stringify([failure, hunt.disabled, violation, calm]);
    if (key === said) return;
    said = key;
    const parts = failure ? describeFailure(failure) : violation && describeViolation(violation);
    status.classList.toggle('error', Boolean(parts));
    status.replaceChildren(icon(parts ? 'warning' : 'check'), el('span', {}, ...(parts ?? [calm])));
  }

  function markCall() {
    // The run's line numbers are not those of a text that has changed since.
    const call = typing.isRunning && !session.playing ? callAtPlayhead(session) : null;
    if (call === marked) return;
    marked = call;
    const lines = call ? [call, ...call.effects].flatMap(({ line }) => line ?? []) : [];
    editor.mark('ran', lines);
    editor.mark('decided', call?.deciding ? [call.deciding] : []);
    if (call?.deciding && !editor.hasFocus) editor.reveal(call.deciding);
  }

  async function showText() {
    const { text } = typing;
    editor.show(text);
    marked = null;
    for (const mark of /** @type {const} */ (['ran', 'decided'])) editor.mark(mark, []);
    const added = await addedLines(session.extras.course, text);
    if (text === typing.text) editor.mark('added', added);
  }

  typing.on('text', showText);
  typing.on('verdict', () => {
    showStatus();
    markCall();
  });
  session.on('timeline', showStatus);
  session.on('line', (line) => editor.goTo(line));
  showText();

  return { scenario: showStatus, refresh: markCall };
}
