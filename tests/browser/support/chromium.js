// Which Chromium the tests, screenshots and benchmarks start, and how.

import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export const DESKTOP = { viewport: { width: 1280, height: 720 } };
export const PHONE = {
  viewport: { width: 390, height: 844 },
  deviceScaleFactor: 2,
  isMobile: true,
  hasTouch: true,
};

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const OFF_PATH = [
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
];

/** A browser's path: the one that `setting` names, or else the first on `PATH` or in `offPath`. */
export function findBrowser(label, setting, names, offPath) {
  const { [setting]: named, PATH = '' } = process.env;
  const onPath = names.flatMap((name) => PATH.split(delimiter).map((folder) => join(folder, name)));
  const found = (named ? [named] : [...onPath, ...offPath]).find((path) => existsSync(path));
  if (found) return found;
  throw new Error(`No ${label}: run \`cargo xtask test\`, or set ${setting} to its path.`);
}

/** @param {string[]} preferred Programs to take before the usual ones. */
export function launchOptions(...preferred) {
  return {
    executablePath: findBrowser(
      'Chromium',
      'HUSTINGS_CHROMIUM',
      [...preferred, ...NAMES],
      OFF_PATH,
    ),
    args: ['--disable-background-networking', '--disable-component-update', '--disable-sync'],
  };
}
