// Logs: real servers' elections, explained. The view's document, and so the address and the tab's
// storage, holds only what a link may: the facts of the election on show.

import { appearance } from '../shell/appearance.js';
import { button, el, setText, textButton } from '../shell/dom.js';
import { Player } from '../shell/engine.js';
import { choose, gather } from '../shell/file-picker.js';
import { t } from '../shell/i18n.js';
import { attempt, clearNotices, notify, withRetry } from '../shell/notices.js';
import { actions } from './actions.js';
import { cited } from './answer.js';
import { election } from './election.js';
import { RecordedPlayer, startEngine } from './engine.js';
import { Reader } from './reader.js';
import { sample } from './sample.js';
import { PAGE, timeline } from './timeline.js';

export { startEngine };

/** @typedef {import('./logs-worker.js').Source} Source */
/** @typedef {{ reader: Reader, sources: Source[], system?: string, chosen: number, document?: string }} Reading */

/** Reads what has been dropped or pasted, once the view is there. @type {((items: (File | FileSystemEntry)[]) => unknown) | undefined} */
export let take;

/** @param {HTMLElement} host @param {import('../shell/app.js').App} app @param {import('../shell/session.js').Session} session @returns {import('../shell/app.js').Mounted} */
export function mount(host, app, session) {
  /** The logs that have been explained. @type {Reading | undefined} */
  let reading;
  /** The reader that is at work. @type {Reader | undefined} */
  let busy;
  /** @type {RecordedPlayer} */
  let player;
  /** @type {ReturnType<typeof election> | undefined} */
  let played;
  /** The facts that the view last put in its document, or took from it. @type {unknown} */
  let shown;
  /** Counts what has been asked for, so that a late reply is dropped. */
  let turn = 0;

  /** @param {(File | FileSystemEntry)[]} items */
  const replace = async (items) => read(await gather(items));
  /** @param {File[]} files */
  const add = async (files) =>
    read([...(reading?.sources ?? []), ...(await gather(files))], reading?.system);
  const openSample = () => withRetry(() => sample().then(replace));
  take = replace;

  const bar = el('progress', { label: 'logs.reading' });
  const cancel = button('logs.cancel', () => work(undefined));
  const progress = el('div', { class: 'logs-progress row', hidden: true });
  progress.append(el('span', { t: 'logs.reading' }), bar, cancel);
  const welcome = el(
    'div',
    { class: 'logs-welcome' },
    el('h2', { t: 'logs.title' }),
    el('p', { t: 'logs.lede' }),
    el(
      'div',
      { class: 'offers' },
      button('logs.choose', () => choose(replace), { class: 'button primary' }),
      button('logs.chooseFolder', () => choose(replace, { folder: true })),
      button('logs.sample', openSample),
    ),
    el('p', { class: 'hint', t: 'logs.systems' }),
    el('p', { class: 'hint', t: 'logs.local' }),
    el('a', { href: 'manual/logs.html', t: 'logs.manual' }),
  );
  const [sentences, notes, story] = [el('div'), el('p', { class: 'hint' }), el('div')];
  const count = el('span', { class: 'hint' });
  const more = button('logs.add', () => choose(add));
  const tools = el('div', { class: 'offers' }, count, more, button('logs.close', close));
  const answer = el('div', { class: 'logs-answer' }, el('div', {}, sentences, notes), tools);
  const episodes = timeline(showEpisode);
  const next = actions(app.session, () => player, keepInDocument);
  const playing = el('div', { class: 'logs-playing' }, story, next.element);
  const result = el('div', { class: 'logs-result' }, answer, episodes.element, playing);
  host.append(el('div', { class: 'logs' }, progress, welcome, result));

  /** @param {Reader | undefined} reader */
  function work(reader, { closesLast = true } = {}) {
    if (closesLast) busy?.close();
    busy = reader;
    bar.removeAttribute('value');
    const hadFocus = progress.matches(':focus-within');
    progress.hidden = !reader;
    if (hadFocus) (welcome.hidden ? more : welcome.querySelector('button'))?.focus();
  }

  /** Whatever goes wrong, what is on show stays. @param {Source[]} sources @param {string} [system] */
  async function read(sources, system) {
    clearNotices();
    const reader = new Reader((share) => (bar.value = share));
    work(reader);
    host.scrollTop = 0;
    try {
      await reader.call('read', sources, system);
    } catch (error) {
      const { message, choices = [] } = /** @type {import('./reader.js').Refusal} */ (error);
      const offers = choices.map(([name, label]) => textButton(label, () => read(sources, name)));
      work(undefined);
      notify(message, offers.length > 0 ? 'offer' : 'error', ...offers);
      return;
    }
    const { worst } = await reader.call('answer');
    work(undefined, { closesLast: false });
    reading?.reader.close();
    reading = { reader, sources, system, chosen: worst };
    next.names.checked = false;
    await showReading();
  }

  /** Shows the answer, the timeline and the chosen election, in the current language. */
  async function showReading(isTold = false) {
    if (!reading) return;
    const { reader, sources, chosen } = reading;
    const [mine, first] = [++turn, chosen - (chosen % PAGE)];
    const [said, page, scene] = await Promise.all([
      reader.call('answer'),
      reader.call('episodes', first, PAGE),
      reader.call('scene', chosen),
    ]);
    if (mine !== turn) return;
    if (!isTold) sentences.replaceChildren(...said.sentences.map(cited));
    setText(notes, said.notes.join(' '));
    setText(count, t('logs.files', { count: sources.length }));
    count.title = sources
      .slice(0, PAGE)
      .map(({ name }) => name)
      .join('\n');
    layOut('logs', scene);
    episodes.show(page, first, said.episodes, chosen);
    const own = page[chosen - first]?.story;
    const isSaid = said.sentences.some(({ text }) => own && text.endsWith(own.text));
    story.replaceChildren(own && !isSaid ? cited(own) : '');
    keepInDocument();
  }

  /** @param {number} place */
  function showEpisode(place) {
    if (reading) reading.chosen = place;
    showReading(true);
  }

  /** @param {'nothing' | 'logs' | 'link'} what @param {string} [scene] */
  function layOut(what, scene) {
    const opened = scene === undefined ? undefined : new RecordedPlayer(scene);
    [welcome.hidden, result.hidden] = [what !== 'nothing', what === 'nothing'];
    for (const own of [count, more, episodes.element, next.choice]) own.hidden = what !== 'logs';
    playing.hidden = !opened;
    played?.pause();
    if (!opened) return;
    player = opened;
    if (played) return played.open(opened);
    played = election(opened);
    story.after(played.element);
  }

  /** @param {object} facts @param {string} scenario @param {boolean} isNew Whether it gets its own place in the history. */
  function write(facts, scenario, isNew) {
    shown = facts;
    session.open(Player.open(scenario), { extras: { election: facts }, undoable: isNew });
  }

  function keepInDocument() {
    // Opening a document brings its view forward, which a reader who has left does not want.
    if (!reading || host.hidden) return;
    const facts = playing.hidden ? {} : JSON.parse(player.shared(next.names.checked));
    const isNew = reading.document === undefined && 'steps' in (session.extras.election ?? {});
    write(facts, playing.hidden ? session.source : player.scenario(), isNew);
    reading.document = session.document;
  }

  function close() {
    reading?.reader.close();
    reading = undefined;
    turn += 1;
    layOut('nothing');
    write({}, session.source, false);
    welcome.querySelector('button')?.focus();
  }

  /** Shows an election that came in a link, or that is all that a reload has left. @param {unknown} facts */
  function showLink(facts) {
    shown = facts;
    turn += 1;
    const isEmpty = JSON.stringify(facts) === '{}';
    if (isEmpty || !attempt(() => layOut('link', JSON.stringify(facts)))) return layOut('nothing');
    // Whoever sent it has already chosen whether it holds names.
    next.names.checked = true;
    sentences.replaceChildren(cited({ text: player.story(), is_inferred: false, lines: [] }));
    setText(notes, t('logs.fromLink'));
    story.replaceChildren();
  }

  const isOfReading = () =>
    reading !== undefined && [undefined, session.document].includes(reading.document);

  function showDocument() {
    // The document's own run is only there to be simulated in the playground.
    session.pause();
    const facts = session.extras.election;
    if (isOfReading()) {
      if (more.hidden) next.names.checked = false;
      if (more.hidden) showReading();
      else if (reading?.document === undefined) keepInDocument();
    } else if (facts === undefined) write({}, session.source, false);
    else if (facts !== shown) showLink(facts);
  }

  appearance.on('language', () => {
    if (isOfReading()) showReading();
    else if (shown !== undefined) showLink(shown);
  });
  layOut('nothing');

  return {
    show: showDocument,
    hide: () => played?.pause(),
    refresh: () => session.pause(),
  };
}
