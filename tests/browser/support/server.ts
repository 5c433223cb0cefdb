import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { test as base, PAGE_PATH } from './page.ts';

export interface Site {
  /** The built page, under a sub-path as on GitHub Pages. */
  url: string;
  /** The same page with its Content-Security-Policy taken out. */
  urlWithoutPolicy: string;
  /** Every path that was asked for. */
  requests: string[];
}

/** Adds `site`, a loopback server of the test's own. */
export const test = base.extend<{ site: Site }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  site: async ({}, use) => {
    const html = readFileSync(PAGE_PATH, 'utf8');
    const pages = new Map([
      ['/tools/tracefall/', html],
      ['/no-policy/', html.replace(/<meta http-equiv="Content-Security-Policy".*?>/, '')],
    ]);
    const requests: string[] = [];
    const server = createServer(({ url = '' }, response) => {
      requests.push(url);
      response.writeHead(200, { 'content-type': 'text/html', 'access-control-allow-origin': '*' });
      response.end(pages.get(url));
    });
    await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening));
    const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    await use({ url: `${origin}/tools/tracefall/`, urlWithoutPolicy: `${origin}/no-policy/`, requests });
    server.closeAllConnections();
    server.close();
  },
});
