// The scenario as a form: presets, options and the network.

import { regionsButton } from '../regions/opener.js';
import { button, el, syncChildren, textButton } from '../shell/dom.js';
import { freshSeed } from '../shell/engine.js';
import { attempt } from '../shell/notices.js';
import { startButton } from '../start/opener.js';
import { patchAt, settingField, updateField } from './field.js';

/** @param {HTMLElement} host @param {Pick<import('../shell/app.js').App, 'session'>} app @returns {import('../shell/app.js').Mounted} */
export function mount(host, { session }) {
  const [presets, options, world] = [el('div', { class: 'offers' }), el('div'), el('div')];
  const reseed = button('settings.reseed', () => session.edit({ seed: freshSeed() }));
  const regions = regionsButton(session);
  host.append(
    el('div', { class: 'offers' }, presets, reseed, regions, startButton(session)),
    el('h3', { t: 'settings.options' }),
    options,
    el('h3', { t: 'settings.world' }),
    world,
  );

  /** @param {HTMLElement} group @param {import('../core').SettingView[]} settings */
  function showSettings(group, settings) {
    syncChildren(
      group,
      settings,
      ({ path, label, help, control }) => JSON.stringify([path, label, help, control]),
      (setting) => settingField(setting, (value) => session.edit(patchAt(setting.path, value))),
      (field, { value }) => updateField(field, value),
    );
  }

  return {
    scenario() {
      const { description } = session;
      syncChildren(
        presets,
        description.presets,
        (preset) => JSON.stringify(preset),
        ({ label, help, patch }) =>
          textButton(label, () => attempt(() => session.edit(patch)), { title: help }),
      );
      regions.hidden = !session.isCluster;
      showSettings(options, [description.size, ...description.options]);
      showSettings(world, description.world);
    },
  };
}
