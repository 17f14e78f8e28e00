// The dialog that writes an iframe for the current run.

import { copyFrom } from '../shell/clipboard.js';
import { button, el, labelled, openDialog } from '../shell/dom.js';
import { language, t } from '../shell/i18n.js';
import { attempt } from '../shell/notices.js';
import { sharedUrl } from '../shell/site.js';

const HEIGHT = 520;
/** For a lesson or a comparison. */
const TALL_HEIGHT = 600;

/** @param {string} label @param {[value: string, label: string][]} options */
function choice(label, options) {
  const select = el('select', {}, ...options.map(([value, t]) => el('option', { value, t })));
  return { select, row: labelled(label, select, 'row spread') };
}

/** @param {import('../shell/app.js').App} app */
export async function show({ current: session, views }) {
  const opening = choice('embed.opens', [
    ['', 'embed.playing'],
    ['paused', 'embed.paused'],
  ]);
  const theme = choice('embed.theme', [
    ['', 'embed.system'],
    ['light', 'embed.light'],
    ['dark', 'embed.dark'],
  ]);
  const status = el('p', { role: 'status' });
  const code = el('textarea', {
    class: 'snippet',
    label: 'embed.code',
    readonly: true,
    rows: 6,
    onfocus: () => code.select(),
  });

  // A view that does not play, such as the Lab, would compute on the reader's machine unasked.
  const still = views.current?.playback ? undefined : views.current?.extra;
  const extras = Object.fromEntries(
    Object.entries(session.extras).filter(([key]) => key !== still),
  );

  function write() {
    const fragment = session.player.fragment(opening.select.value !== '', JSON.stringify(extras));
    const query = `?embed&lang=${language}${theme.select.value && `&theme=${theme.select.value}`}`;
    const src = sharedUrl(query + fragment);
    // An inert document loads nothing, and its serialiser escapes the title.
    const frame = document.implementation.createHTMLDocument().createElement('iframe');
    const attributes = {
      src,
      title: document.title,
      width: '100%',
      height:
        session.description.captions.length > 0 || views.current?.playback ? TALL_HEIGHT : HEIGHT,
      loading: 'lazy',
      frameborder: 0,
    };
    for (const [name, value] of Object.entries(attributes)) frame.setAttribute(name, String(value));
    code.value = frame.outerHTML;
    status.textContent = '';
  }

  await session.ready();
  if (!attempt(write)) return;
  const copy = button('embed.copy', () => copyFrom(code, status, 'embed.copied', 'embed.select'), {
    class: 'button primary',
  });
  openDialog(
    'embed.title',
    el('p', { class: 'hint' }, t('embed.help')),
    opening.row,
    theme.row,
    code,
    el('div', { class: 'row spread' }, status, copy),
  ).addEventListener('change', () => attempt(write));
}
