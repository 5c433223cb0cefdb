import type { Browser, Page } from '@playwright/test';

/** Clocks inside the page, so that no figure includes the driver's round trips. Times are `performance.now()`. */
export type Probe = {
  /** When the file input's change event fired. */
  chosenAt: Promise<number>;
  /** When the condition first held. Rejects if the page raises an alert meanwhile. */
  until(condition: () => unknown): Promise<number>;
  /** When the next frame had been drawn. */
  painted(): Promise<number>;
  /** The longest main-thread task since the last call; 0 when none reached the 50 ms that browsers report. */
  longestTask(): number;
  /** Throws if the pane shows an error in place of its answer, which would otherwise be timed as a quick one. */
  expectAnswered(pane: Element | null | undefined): void;
  /** The element with this role or tag and accessible name. */
  named(selector: string, name: string): HTMLElement | undefined;
};

declare global {
  var probe: Probe;
}

function installProbe(): void {
  let tasks: PerformanceEntry[] = [];
  const taskObserver = new PerformanceObserver((list) => tasks.push(...list.getEntries()));
  taskObserver.observe({ type: 'longtask' });

  const nameOf = (element: Element) => {
    const label = document.getElementById(element.getAttribute('aria-labelledby') ?? '');
    return (element.getAttribute('aria-label') ?? (label ?? element).textContent ?? '').trim();
  };

  globalThis.probe = {
    chosenAt: new Promise((resolve) => addEventListener('change', (event) => resolve(event.timeStamp), true)),
    until: (condition) =>
      new Promise((resolve, reject) => {
        const check = () => {
          const alert = document.querySelector('[role=alert]')?.textContent;
          if (condition()) resolve(performance.now());
          else if (alert) reject(new Error(`The page says: ${alert}`));
          else return;
          changes.disconnect();
        };
        const changes = new MutationObserver(check);
        changes.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
        check();
      }),
    painted: () =>
      new Promise((resolve) => {
        requestAnimationFrame(() => {
          const { port1, port2 } = new MessageChannel();
          port1.onmessage = () => resolve(performance.now());
          port2.postMessage(null);
        });
      }),
    longestTask() {
      const durations = [...tasks, ...taskObserver.takeRecords()].map((task) => task.duration);
      tasks = [];
      return Math.max(0, ...durations);
    },
    expectAnswered(pane) {
      const retry = [...(pane?.querySelectorAll('button') ?? [])].find((button) => nameOf(button) === 'Try again');
      if (pane && retry) throw new Error(`${nameOf(pane)} says: ${retry.parentElement?.textContent}`);
    },
    named: (selector, name) =>
      [...document.querySelectorAll<HTMLElement>(selector)].find((element) => nameOf(element).startsWith(name)),
  };
}

const PATIENCE_MS = 5 * 60_000;
/** The browser is still busy with its new window when the page has loaded, and no person chooses a file sooner. */
const SETTLE_MS = 1000;

/** Runs `work` on a page with a process of its own, so that no repeat inherits a warm heap or compiled code. */
export async function inFreshPage<Result>(
  browser: Browser,
  address: string,
  work: (page: Page) => Promise<Result>,
): Promise<Result> {
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, offline: true });
  // Closing the context rejects whatever still waits on a page that has hung.
  const watchdog = setTimeout(() => context.close(), PATIENCE_MS);
  try {
    // tsx wraps named functions in a helper that does not travel with them into the page.
    await context.addInitScript(`globalThis.__name = (value) => value; (${installProbe})();`);
    const page = await context.newPage();
    await page.goto(address);
    await page.waitForTimeout(SETTLE_MS);
    return await work(page);
  } finally {
    clearTimeout(watchdog);
    await context.close();
  }
}
