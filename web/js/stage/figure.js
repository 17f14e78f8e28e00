// The stage with what surrounds it: totals, undo, partitioning, the legend and the broken rules.

import { showSwitch } from '../rules/link.js';
import { onPointing, pointedNodes } from '../shell/chips.js';
import { button, byId, el, iconButton, setText } from '../shell/dom.js';
import { icon } from '../shell/icons.js';
import { attempt } from '../shell/notices.js';
import { unpack } from '../shell/selection.js';
import { freshViolation } from './caption.js';
import { listenToStage } from './input.js';
import { mountLegend } from './legend.js';
import { mountPartitioner } from './partitioner.js';
import { mountPictureSwitch } from './picture-switch.js';
import { remark } from './remark.js';
import { Stage } from './stage.js';
import { timerWarning } from './timer-warning.js';

/** @typedef {import('../shell/session.js').Session} Session */

/** @param {import('../shell/app.js').App} app */
export function mountFigure(app) {
  const { session, inspector } = app;
  const stage = new Stage(/** @type {HTMLCanvasElement} */ (byId('canvas')));
  const partitioner = mountPartitioner(session, stage, emphasise);
  const undo = iconButton('undo', 'figure.undo', () => session.undo());
  const redo = iconButton('redo', 'figure.redo', () => session.redo());
  byId('figure-tools').append(undo, redo);
  const showLegend = mountLegend(byId('legend'), session, () => [stage]);
  stage.on('scene', showLegend);
  mountPictureSwitch(session, stage);
  session.on('told', () => stage.set({ subject: session.told?.node }));
  mountBrokenRules(byId('broken'), app);
  byId('figure-top').after(remark(session));
  const timers = timerWarning((patch) => session.edit(patch));
  byId('broken').after(timers.element);
  session.on('refresh', () => timers.show(session.player));

  listenToStage(stage, {
    select(selected) {
      if (partitioner.pick(selected)) return;
      // A message would be gone before it could be read.
      const fleeting = 'message' in unpack(selected);
      session.set({ selected, playing: session.playing && !fleeting });
      inspector.show(selected === 'all' ? null : 'inspector');
    },
    mayDraw: () => session.allowsPartition,
    act(action) {
      partitioner.finish();
      attempt(() => session.act(action));
    },
  });

  function emphasise() {
    const { selected, heartbeats } = session;
    const given =
      session.highlight.length > 0
        ? session.highlight
        : (freshViolation(session.frame)?.nodes ?? []);
    const highlight = partitioner.picked() ?? pointedNodes(document.body) ?? given;
    stage.set({ selected, heartbeats, highlight });
  }

  onPointing(document.body, emphasise);
  session.on('tick', () => stage.show(session.player, session.playhead));
  session.on('state', () => {
    undo.disabled = !session.canUndo;
    redo.disabled = !session.canRedo;
    undo.hidden = redo.hidden = undo.disabled && redo.disabled;
  });
  session.on('refresh', () => {
    setText(byId('summary'), session.frame.summary);
    emphasise();
  });
  session.on('scenario', () => setText(byId('title'), session.description.title ?? ''));
  session.on('open', () => inspector.show(null));
  return { stage, partitioner };
}

/** Nobody must take a run with a rule switched off for the real algorithm. @param {HTMLElement} host @param {import('../shell/app.js').App} app */
function mountBrokenRules(host, app) {
  const { session } = app;
  session.on('scenario', () => {
    const broken = session.description.rules.filter((rule) => rule.broken);
    host.hidden = broken.length === 0;
    host.replaceChildren(
      ...broken.map(({ name, label, help }) =>
        el(
          'div',
          { class: 'row' },
          icon('warning'),
          el('p', { title: help }, el('strong', { t: 'figure.ruleOff' }), ' ', label),
          button('rule.showSwitch', () => showSwitch(app, name)),
        ),
      ),
    );
  });
}
