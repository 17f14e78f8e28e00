// When an event happens, as the playback bar counts: by the clock or, by hand, in steps.

import { formatTime, t } from './i18n.js';

/** @param {import('./session.js').Session} session @param {number} at_ms @param {number} event */
export const eventTime = ({ isManual, player }, at_ms, event) =>
  isManual ? t('playback.inStep', { step: player.stepOf(event) }) : formatTime(at_ms);
