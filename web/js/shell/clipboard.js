import { el } from './dom.js';
import { t } from './i18n.js';
import { notify } from './notices.js';

/**
 * Copies a field's text, and says how it went.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {HTMLElement} status
 * @param {string} done The catalogue's key for success.
 * @param {string} byHand The key that asks the user to copy it.
 */
export async function copyFrom(field, status, done, byHand) {
  try {
    await navigator.clipboard.writeText(field.value);
    status.textContent = t(done);
  } catch {
    // The clipboard needs a secure origin and the user's leave.
    status.textContent = t(byHand);
  }
}

/** Copies a link or, if it may not, offers it to be copied by hand. @param {string} link @param {string} done The key for success. */
export async function copyLink(link, done) {
  try {
    await navigator.clipboard.writeText(link);
    notify(t(done));
  } catch {
    const field = el('input', { readonly: true, label: 'share.link', value: link });
    notify(t('share.copy'), 'offer', field);
    field.select();
  }
}
