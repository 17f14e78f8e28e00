// The first release's site, which frames are compared with. It is built once, from git's history.

import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

const COMMIT = '8b9399b';

/** @returns {string} the site's folder */
export function buildFirstRelease() {
  const folder = resolve(process.env.CARGO_TARGET_DIR ?? 'target', COMMIT);
  const site = resolve(folder, 'dist');
  if (existsSync(site)) return site;
  const { CARGO_TARGET_DIR: _, ...env } = process.env;
  /** @type {(program: string, ...args: string[]) => void} */
  const run = (program, ...args) =>
    execFileSync(program, args, { cwd: folder, env, stdio: 'inherit' });
  if (!existsSync(folder)) execFileSync('git', ['clone', '--quiet', '--no-checkout', '.', folder]);
  run('git', 'checkout', '--quiet', COMMIT);
  run('cargo', 'xtask', 'build');
  return site;
}
