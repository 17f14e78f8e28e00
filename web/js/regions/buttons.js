// The buttons in each region's heading, which fail it, cut it off and bring it back.

import { byPlace, el, setAttribute, syncChildren } from '../shell/dom.js';
import { drawnIcon } from '../shell/icons.js';
import { attempt } from '../shell/notices.js';
import { RegionPainter } from './painter.js';

const POWER = 'M12 4v8M7.5 7a7 7 0 1 0 9 0';
const RESTART = 'M5 12a7 7 0 1 0 2.3-5.2L5 9M5 4.5V9h4.5';
const CUT = 'M3 12h5M16 12h5M14 5l-4 14';
const JOIN =
  'M8 12h8M3 12a2.5 2.5 0 1 0 5 0 2.5 2.5 0 0 0-5 0M16 12a2.5 2.5 0 1 0 5 0 2.5 2.5 0 0 0-5 0';

/** @param {import('../core').Offer} offer */
function pathOf({ action }) {
  const [name] = Object.keys(Object(action));
  return { crash: POWER, restart: RESTART, isolate: CUT }[name] ?? JOIN;
}

/** @param {import('../shell/app.js').App} app */
export function start({ session, stage }) {
  const host = el('div', { class: 'region-buttons' });
  stage.canvas.after(host);
  // A stage behind another view has yet to get its first scene.
  const headings = () =>
    stage.painter instanceof RegionPainter && stage.painter.scene ? stage.painter.headings() : [];

  /** @param {MouseEvent} event */
  function onclick(event) {
    // The stage would take it for a click on nothing.
    event.stopPropagation();
    const { region, place } = /** @type {HTMLElement} */ (event.currentTarget).dataset;
    // The second click of a double click would undo the first.
    if (event.detail <= 1)
      attempt(() => session.act(headings()[Number(region)].region.offers[Number(place)].action));
  }

  function render() {
    const all = headings();
    const px = (/** @type {number} */ length) => `${length * stage.zoom}px`;
    syncChildren(
      host,
      all,
      byPlace,
      () => el('div'),
      (bar, heading) => {
        const { region, buttons, isWordy } = heading;
        if (buttons) Object.assign(bar.style, { left: px(buttons.x), top: px(buttons.y) });
        bar.classList.toggle('wordy', isWordy);
        const offers = buttons ? region.offers : [];
        const make = () => el('button', { type: 'button', class: 'button quiet', onclick });
        syncChildren(bar, offers, byPlace, make, (button, offer) => {
          button.hidden = !session.allows(offer.action);
          const label = `${offer.label}: ${region.name}`;
          if (button.title !== label)
            button.replaceChildren(drawnIcon(pathOf(offer)), el('span', {}, offer.label));
          const attributes = {
            title: label,
            'aria-label': label,
            'data-region': all.indexOf(heading),
            'data-place': offers.indexOf(offer),
          };
          for (const [name, value] of Object.entries(attributes)) setAttribute(button, name, value);
        });
      },
    );
  }
  stage.on('scene', render);
  render();
}
