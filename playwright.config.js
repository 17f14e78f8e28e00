import { defineConfig } from '@playwright/test';
import { LANGUAGES } from './crates/xtask/site/locales.js';
import { DESKTOP, launchOptions } from './tests/browser/support/chromium.js';

// Some tests import the page's modules, which expect this from the build.
globalThis.LANGUAGES = LANGUAGES;

const SIZE_BUDGET = 'size.spec.js';

export default defineConfig({
  testDir: 'tests/browser',
  globalSetup: './tests/browser/support/setup.js',
  reporter: 'list',
  workers: 2,
  // These only end a test that hangs. Speed is for the benchmarks to judge.
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: {
    ...DESKTOP,
    baseURL: process.env.HUSTINGS_URL,
    // With no window to build for each test, they take two fifths less time.
    launchOptions: launchOptions('chromium-headless-shell'),
    locale: 'en-GB',
    actionTimeout: 30_000,
    // Otherwise every test would download the whole site. Tests of offline use allow them.
    serviceWorkers: 'block',
    screenshot: 'only-on-failure',
  },
  projects: [
    { name: 'page', testIgnore: SIZE_BUDGET },
    { name: 'size', testMatch: SIZE_BUDGET },
  ],
});
