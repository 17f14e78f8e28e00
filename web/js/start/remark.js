// Says above the stage that no run could reach the starting state, and why.

import { byId, el, setText } from '../shell/dom.js';
import { reportLoadFailure } from '../shell/notices.js';
import { prepareEngine } from './strings.js';

/** @param {import('../shell/app.js').App} app */
export function start({ session }) {
  const text = el('summary');
  const line = el('div', { class: 'remark', hidden: true }, el('details', {}, text, el('p')));
  byId('figure-top').after(line);

  // A lesson or an exercise says for itself what its state stands for.
  const isWanted = () =>
    session.source.includes('"initial"') &&
    session.description.captions.length === 0 &&
    !session.description.exercise;

  async function render() {
    try {
      if (isWanted()) await prepareEngine();
    } catch (error) {
      return void reportLoadFailure(/** @type {Error} */ (error), render);
    }
    const remark = isWanted() ? session.player.startingState().remark : null;
    setText(text, remark ?? '');
    line.hidden = !remark;
  }
  session.on('scenario', render);
  render();
}
