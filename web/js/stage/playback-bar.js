// Play, step, speed, the timeline and the clock.

import { el, iconButton, setText, translate } from '../shell/dom.js';
import { icon } from '../shell/icons.js';
import { formatPlayhead, timeline } from './timeline.js';

/** How many times slower than real time; the last two are faster. */
const SLOWDOWNS = [200, 100, 50, 20, 10, 5, 2, 1, 0.1, 0.01];

/** @param {HTMLElement} host @param {import('../shell/session.js').Session} session */
export function mountPlaybackBar(host, session) {
  const toggle = iconButton('play', 'playback.play', () => session.toggle(), {
    class: 'icon-button play',
  });
  const clock = el('span', { class: 'clock' });
  const speed = el(
    'select',
    {
      class: 'speed',
      label: 'playback.speed',
      onchange: () => session.set({ speed: Number(speed.value) || undefined }),
    },
    el('option', { value: '', t: 'playback.auto' }),
    ...SLOWDOWNS.map((times) =>
      el('option', { value: 1 / times }, times > 1 ? `1/${times} ×` : `${1 / times} ×`),
    ),
  );
  host.append(
    el(
      'div',
      { class: 'transport' },
      iconButton('restart', 'playback.restart', () => session.rewind()),
      iconButton('back', 'playback.back', () => session.step(false)),
      toggle,
      iconButton('forward', 'playback.forward', () => session.step(true)),
    ),
    timeline(session),
    clock,
    speed,
  );

  session.on('state', () => {
    speed.value = String(session.speed ?? '');
    const label = session.playing ? 'playback.pause' : 'playback.play';
    if (toggle.dataset.label === label) return;
    toggle.dataset.label = label;
    translate(toggle);
    toggle.replaceChildren(icon(session.playing ? 'pause' : 'play'));
  });
  session.on('refresh', () => setText(clock, formatPlayhead(session.playhead)));
}
