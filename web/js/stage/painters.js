// The painter for each kind of stage. One line adds a kind; it may import its module lazily.

import { withStrings } from '../shell/i18n.js';
import { styled } from '../shell/styles.js';
import { ClusterPainter } from './cluster/painter.js';

/** @typedef {import('./stage.js').Painter} Painter */

/** @type {Record<string, (stage: import('./stage.js').Stage) => Painter | Promise<Painter>>} */
const painters = {
  cluster: () => new ClusterPainter(),
  boards: (stage) =>
    styled('boards', import('../boards/painter.js')).then(
      ({ BoardPainter }) => new BoardPainter(stage),
    ),
  regions: () =>
    withStrings(import('../regions/painter.js')).then(({ RegionPainter }) => new RegionPainter()),
  pool: () =>
    withStrings(import('../stealing/painter.js')).then(({ PoolPainter }) => new PoolPainter()),
};

/** What a cluster's painter gains only in the runs that need it. */
const ADDITIONS = {
  manual: () => import('../hand/traffic.js').then(({ addWaiting }) => addWaiting),
  roster: () => import('./cluster/roster.js').then(({ addRoster }) => addRoster),
};

/** @typedef {keyof typeof ADDITIONS} Addition */

/** @param {import('../core').Stage} stage */
export function additionsTo(stage) {
  const names = /** @type {Addition[]} */ (Object.keys(ADDITIONS));
  return names.filter((name) => stage.kind === 'cluster' && stage[name]);
}

/** @param {string} kind @param {Addition[]} additions @param {import('./stage.js').Stage} stage */
export function painterFor(kind, additions, stage) {
  const plain = painters[kind](stage);
  if (additions.length === 0) return plain;
  return Promise.all([plain, ...additions.map((name) => ADDITIONS[name]())]).then(
    ([painter, ...adders]) => adders.reduce((it, add) => add(it, stage), painter),
  );
}

/** @param {import('../core').Stage} stage @param {unknown} chosen The reader's choice of picture, if any. */
export function kindOf(stage, chosen) {
  if (stage.kind !== 'cluster') return stage.kind;
  const { boards, regions } = stage;
  if (boards && (chosen === 'boards' || (boards.matter && chosen !== 'nodes'))) return 'boards';
  return regions.length > 0 ? 'regions' : 'cluster';
}
