// The header: the algorithm picker, the views, Share and the menu.

import { reducedMotion, switchLanguage } from './appearance.js';
import { copyFrom } from './clipboard.js';
import { arrowKeys, button, byId, el, iconButton, setText, textButton } from './dom.js';
import { algorithms, isEngineWhole, Player } from './engine.js';
import { menuEntries, shareEntries } from './features.js';
import { formatTime, language, languages, t } from './i18n.js';
import { icon } from './icons.js';
import { attempt, clearNotices, withWholeEngine } from './notices.js';
import { afterPaint } from './tasks.js';

/** @typedef {import('./app.js').App} App */

/** @param {App} app */
export function mountHeader(app) {
  const { session, views } = app;
  const back = el(
    'button',
    { id: 'back', class: 'button quiet', label: 'header.back', onclick: () => views.show(null) },
    icon('left'),
    el('span', { class: 'words', t: 'header.back' }),
  );
  const tabs = views.panels.map(({ id, label }) =>
    button(label, () => views.show(views.current?.id === id ? null : id), {
      class: 'tab',
      'data-view': id,
    }),
  );
  byId('navigation').append(back, ...picker(app), el('div', { id: 'view-buttons' }, ...tabs));

  const share = shareMenu(app);
  const menu = popover('menu', () => [
    // A narrow header has room for the first view only.
    ...views.panels
      .filter((_, place) => !tabs[place].offsetParent)
      .map(({ id, label }) =>
        button(label, () => views.show(id), { class: 'menu-entry', 'data-view': id }),
      ),
    languageEntry(),
    ...entriesOf(menuEntries, app),
  ]);
  byId('tools').append(
    button('share.button', null, { popovertarget: share.id }),
    share,
    iconButton('menu', 'header.menu', null, { popovertarget: menu.id }),
    menu,
  );

  function render() {
    const { algorithm, title } = session.description;
    const { current } = views;
    document.title = `${current ? t(current.label) : (title ?? algorithm.label)} · Hustings`;
    back.hidden = !current;
    views.panels.forEach(({ id }, place) => {
      tabs[place].ariaCurrent = String(id === current?.id);
    });
  }
  session.on('scenario', render);
  views.on('change', render);
}

/** The run's algorithm, as a button that lists them all. @param {App} app */
function picker(app) {
  const { session, views } = app;
  const label = el('span');
  const opener = el(
    'button',
    { id: 'picker', class: 'button', popovertarget: 'algorithms' },
    el('span', { class: 'unseen', t: 'header.algorithm' }),
    label,
    icon('down'),
  );
  const isCurrent = (/** @type {string} */ name) => name === session.description.algorithm.name;

  /** @param {string} name */
  async function choose(name) {
    // The run's own algorithm leads to the run as it is.
    if (isCurrent(name)) return views.show(null);
    if (name === 'script') return import('../code/open.js').then((code) => code.openLatest(app));
    opener.ariaBusy = 'true';
    await afterPaint();
    opener.ariaBusy = null;
    clearNotices();
    session.open(Player.example(name), { play: !reducedMotion.matches });
  }

  const list = popover('algorithms', () =>
    algorithms().map(({ name, label, summary }) =>
      el(
        'button',
        {
          class: 'menu-entry',
          'data-algorithm': name,
          'aria-current': String(isCurrent(name)),
          autofocus: isCurrent(name),
          onclick: () => choose(name),
        },
        el('strong', {}, label),
        el('span', { class: 'hint' }, summary),
      ),
    ),
  );
  opener.addEventListener('click', (event) => {
    if (isEngineWhole()) return;
    event.preventDefault();
    opener.ariaBusy = 'true';
    withWholeEngine(() => {
      opener.ariaBusy = null;
      list.togglePopover(true);
    });
  });
  session.on('scenario', () => setText(label, session.description.algorithm.label));
  return [opener, list];
}

/** Shows the next language's own name, which its readers can find. */
function languageEntry() {
  const lang = languages[(languages.indexOf(language) + 1) % languages.length];
  const name = new Intl.DisplayNames(lang, { type: 'language' }).of(lang.split('-')[0]) ?? lang;
  return textButton(name, () => switchLanguage(lang), {
    id: 'language',
    class: 'menu-entry',
    lang,
  });
}

/** @param {import('./app.js').Command[]} commands @param {App} app */
function entriesOf(commands, app) {
  return commands
    .filter(({ when }) => when?.(app.current) ?? true)
    .map(({ label, run }) => button(label, () => run(app), { class: 'menu-entry' }));
}

/**
 * @param {string} id
 * @param {() => HTMLElement[]} entries Asked each time that it opens.
 * @param {HTMLElement[]} above
 */
function popover(id, entries, ...above) {
  const list = el('div', { class: 'menu-entries' });
  const menu = el('div', { id, class: 'menu', popover: true }, ...above, list);
  arrowKeys(list);
  // It closes before the entry runs, which may move the focus.
  list.addEventListener('click', () => menu.hidePopover(), true);
  menu.addEventListener('beforetoggle', ({ newState }) => {
    if (newState === 'open') list.replaceChildren(...entries());
  });
  return menu;
}

/** @param {App} app */
function shareMenu(app) {
  const status = el('p', { class: 'share-status', role: 'status' });
  const field = el('input', {
    id: 'share-link',
    readonly: true,
    label: 'share.link',
    onfocus: () => field.select(),
  });
  const help = el('p', { class: 'hint', t: 'share.help' });
  const menu = popover('share', () => entriesOf(shareEntries, app), status, field, help);
  menu.addEventListener('beforetoggle', async ({ newState }) => {
    if (newState !== 'open') return;
    const session = app.current;
    session.pause();
    status.textContent = field.value = '';
    if (!session.isReady) {
      status.textContent = t('figure.working', { time: formatTime(session.time) });
      await session.ready();
      if (!menu.matches(':popover-open')) return;
    }
    const made = attempt(() => {
      field.value = session.link();
    });
    if (made) copyFrom(field, status, 'share.copied', 'share.copy');
  });
  menu.addEventListener('toggle', ({ newState }) => {
    if (newState === 'open' && !menu.matches(':focus-within')) field.focus();
  });
  return menu;
}
