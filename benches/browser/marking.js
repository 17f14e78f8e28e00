// A form with 200 different answers, marked by `hustings grade` and on the page.

import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chooseFromMenu } from '../../tests/browser/support/frame.js';
import { open } from '../../tests/browser/support/page.js';
import { withBrowser } from '../../tests/browser/support/session.js';
import { buildCommand } from '../support/native.js';
import { row } from '../support/table.js';

const ANSWERS = 200;
const EXERCISE = {
  algorithm: 'raft',
  actions: [{ at_ms: 0, do: { timeout: 1 } }],
  exercise: {
    task: 'Make S3 the leader of term 2.',
    goal: { leaders: [3], nodes: { 3: { term: 2 } } },
    allow: ['crash', 'restart', 'timeout'],
    most_actions: 3,
  },
};

const program = buildCommand();
/** @param {string[]} args @param {string} [input] */
const hustings = (args, input) => execFileSync(program, args, { input, encoding: 'utf8' }).trim();

// One student in five chooses the right node.
const lines = Array.from({ length: ANSWERS }, (_, student) => {
  const added = { at_ms: 400 + student, do: { timeout: (student % 5) + 1 } };
  const answer = { ...EXERCISE, actions: [...EXERCISE.actions, added] };
  return `Student ${student},${hustings(['link', '-'], JSON.stringify(answer))}`;
});
const folder = mkdtempSync(join(tmpdir(), 'marking-'));
const form = join(folder, 'form.csv');
writeFileSync(form, ['Name,Link', ...lines].join('\n'));
const total = `Solved: ${ANSWERS / 5} of ${ANSWERS}`;

try {
  const link = hustings(['link', '-'], JSON.stringify(EXERCISE));
  const began = performance.now();
  const printed = hustings(['grade', link, form]);
  row(`${ANSWERS} answers, by the command`, performance.now() - began, 'ms', { atMost: 1000 });
  if (!printed.includes(total)) throw new Error(`The marks are wrong:\n${printed}`);

  await withBrowser(async (newPage) => {
    const page = await newPage({ reducedMotion: 'reduce' });
    await open(page, `./${new URL(link).hash}`);
    await page.locator('#exercise[data-state=unsolved]').waitFor();
    await chooseFromMenu(page, 'Mark answers…');
    const chooser = page.waitForEvent('filechooser');
    await page.getByRole('button', { name: 'Choose files' }).click();
    const files = await chooser;
    const start = performance.now();
    await files.setFiles(form);
    await page.waitForFunction(
      (total) => document.querySelector('.pile-total')?.textContent?.includes(total),
      total,
    );
    row('  on the page', performance.now() - start, 'ms', { atMost: 1000 });
  });
} finally {
  rmSync(folder, { recursive: true });
}
