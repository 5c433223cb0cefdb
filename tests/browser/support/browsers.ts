import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { chromium, type LaunchOptions } from '@playwright/test';

function onPath(...names: string[]): string[] {
  return names.flatMap((name) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name)));
}

const firstThere = (paths: (string | undefined)[]) => paths.find((path) => path && existsSync(path));

export function findChromium(): string | undefined {
  return firstThere([
    process.env.CHROMIUM_PATH,
    chromium.executablePath(),
    ...onPath('chromium', 'chromium-browser', 'google-chrome'),
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  ]);
}

export function chromiumOptions(): LaunchOptions {
  const executablePath = findChromium();
  if (!executablePath)
    throw new Error('No Chromium found. Install it, run `npx playwright install chromium`, or set CHROMIUM_PATH.');
  return {
    executablePath,
    args: [
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--no-first-run',
      '--disable-quic',
    ],
  };
}

/** One for each test worker. */
export const FIREFOX_DOWNLOADS = join(tmpdir(), `tracefall-downloads-${process.pid}`);

/** Stock Firefox, with everything that would call home switched off. Undefined when it is not installed. */
export function firefoxOptions(): LaunchOptions | undefined {
  const executablePath = firstThere([process.env.FIREFOX_PATH, ...onPath('firefox-esr', 'firefox')]);
  if (!executablePath) return undefined;
  return {
    executablePath,
    downloadsPath: FIREFOX_DOWNLOADS,
    firefoxUserPrefs: {
      // The panel of downloads would take the keyboard from the page.
      'browser.download.alwaysOpenPanel': false,
      'browser.download.panel.shown': true,
      'app.update.enabled': false,
      'app.normandy.enabled': false,
      'browser.safebrowsing.malware.enabled': false,
      'browser.safebrowsing.phishing.enabled': false,
      'browser.safebrowsing.downloads.enabled': false,
      'datareporting.policy.dataSubmissionEnabled': false,
      'toolkit.telemetry.enabled': false,
      'network.captive-portal-service.enabled': false,
      'network.connectivity-service.enabled': false,
      'services.settings.server': 'data:,#remote-settings-dummy/v1',
    },
  };
}
