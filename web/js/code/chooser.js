// The dialog that opens another script: a starter, a draft or a file.

import { button, el, iconButton, openDialog } from '../shell/dom.js';
import { choose } from '../shell/file-picker.js';
import { language, t } from '../shell/i18n.js';
import { openFile } from '../shell/imports.js';
import { siteUrl } from '../shell/site.js';
import { deleteDraft, drafts, keepDraft, nameIn } from './drafts.js';
import { STARTERS } from './library.js';
import { openScript, openStarter, openStep } from './open.js';

const TYPES = 'hustings.d.ts';

/** @param {import('../shell/app.js').App} app */
export function chooseScript(app) {
  /** @param {string} title @param {string} about @param {() => unknown} open */
  function entry(title, about, open) {
    const onclick = () => {
      dialog.close();
      open();
    };
    const parts = [el('strong', {}, title), el('span', { class: 'hint' }, about)];
    return el('button', { type: 'button', class: 'menu-entry', onclick }, ...parts);
  }

  /** @param {import('./drafts.js').Draft} draft */
  function draftRow(draft) {
    const { text, at } = draft;
    const time = new Date(at).toLocaleString(language, { dateStyle: 'medium', timeStyle: 'short' });
    const about = t('code.draft', { time, lines: text.trimEnd().split('\n').length });
    const opener = entry(nameIn(text) ?? t('code.unnamed'), about, () => openScript(app, draft));
    const remove = iconButton('close', 'code.delete', () => setDeleted(true));
    const restore = button('code.restore', () => setDeleted(false), { hidden: true });

    /** @param {boolean} isDeleted */
    function setDeleted(isDeleted) {
      if (isDeleted) deleteDraft(text);
      else keepDraft(draft);
      opener.disabled = remove.hidden = isDeleted;
      restore.hidden = !isDeleted;
      (isDeleted ? restore : remove).focus();
    }
    return el('li', { class: 'row' }, opener, remove, restore);
  }

  const starters = STARTERS.map((name) =>
    entry(t(`code.starter.${name}`), t(`code.starter.${name}.help`), () => openStarter(app, name)),
  );
  const course = entry(t('course.title'), t('course.lede'), () => openStep(app, ''));
  const own = drafts().map(draftRow);
  /** @param {File[]} files */
  function openChosen([file]) {
    dialog.close();
    openFile(app, file);
  }
  const openOwnFile = () => choose(openChosen, { multiple: false });
  const dialog = openDialog(
    'code.choose',
    el('div', {}, ...starters, course),
    own.length > 0 && el('div', {}, el('h3', { t: 'code.drafts' }), el('ul', {}, ...own)),
    el(
      'div',
      { class: 'row spread' },
      button('code.openFile', openOwnFile),
      el('a', { href: siteUrl(`scripts/${TYPES}`), download: TYPES, t: 'code.types' }),
    ),
  );
  dialog.classList.add('script-chooser');
}
