// Part of `npm test`: downloads Playwright's Chromium, but only on a machine that has no Chromium at all.
import { execSync } from 'node:child_process';
import { findChromium } from './browsers.ts';

if (!findChromium()) execSync('npx playwright install chromium --no-shell', { stdio: 'inherit' });
