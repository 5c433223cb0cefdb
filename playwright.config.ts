import { defineConfig } from '@playwright/test';
import { chromiumOptions, firefoxOptions } from './tests/browser/support/browsers.ts';

const firefox = firefoxOptions();
if (!firefox && process.env.CI) throw new Error('CI runs Firefox too. Install it or set FIREFOX_PATH.');
if (!firefox && !process.env.TEST_WORKER_INDEX) console.log('No Firefox found, so the main job runs in Chromium only.');

export default defineConfig({
  testDir: 'tests/browser',
  timeout: 90_000,
  expect: { timeout: 20_000 },
  workers: process.env.TRACEFALL_PAGE ? 1 : 2,
  fullyParallel: true,
  forbidOnly: true,
  reporter: 'list',
  use: { viewport: { width: 1440, height: 900 } },
  projects: [
    { name: 'chromium', use: { launchOptions: chromiumOptions() } },
    ...(firefox
      ? [
          {
            name: 'firefox',
            grep: /@both/,
            use: { browserName: 'firefox' as const, channel: 'moz-firefox', launchOptions: firefox },
          },
        ]
      : []),
  ],
});
