import { execFileSync } from 'node:child_process';
import type { Browser, CDPSession } from '@playwright/test';

type HeapUsage = { usedSize: number; embedderHeapUsedSize?: number; backingStorageSize?: number };

let lastMessageId = 0;

/** Playwright has no protocol session for a worker, so messages are relayed through the browser's. */
function relay(session: CDPSession, sessionId: string, method: string): Promise<unknown> {
  const id = ++lastMessageId;
  return new Promise((resolve, reject) => {
    session.on('Target.receivedMessageFromTarget', ({ message }) => {
      const reply: { id?: number; result?: unknown; error?: { message: string } } = JSON.parse(message);
      if (reply.id !== id) return;
      if (reply.error) reject(new Error(`${method}: ${reply.error.message}`));
      else resolve(reply.result);
    });
    session.send('Target.sendMessageToTarget', { sessionId, message: JSON.stringify({ id, method }) }).catch(reject);
  });
}

/**
 * Megabytes after a collection. `held` is the heaps and buffers of the page and its workers; `resident` is their whole
 * process as the system sees it, which adds the browser's own code. Blobs live in another process and are in neither.
 */
export async function memory(browser: Browser): Promise<{ held: number; resident: number }> {
  const session = await browser.newBrowserCDPSession();
  const { targetInfos } = await session.send('Target.getTargets');
  const threads = targetInfos.filter(({ type }) => type === 'page' || type === 'worker');
  if (!threads.some(({ type }) => type === 'worker')) throw new Error('Found no worker to measure.');
  let bytes = 0;
  for (const { targetId } of threads) {
    const { sessionId } = await session.send('Target.attachToTarget', { targetId, flatten: false });
    await relay(session, sessionId, 'HeapProfiler.collectGarbage');
    const usage = (await relay(session, sessionId, 'Runtime.getHeapUsage')) as HeapUsage;
    bytes += usage.usedSize + (usage.embedderHeapUsedSize ?? 0) + (usage.backingStorageSize ?? 0);
  }
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  await session.detach();
  const renderers = processInfo.filter(({ type }) => type === 'renderer').map(({ id }) => id);
  const kibibytes = execFileSync('ps', ['-o', 'rss=', '-p', renderers.join()], { encoding: 'utf8' }).split('\n');
  return { held: bytes / 1e6, resident: (Math.max(...kibibytes.map(Number)) * 1024) / 1e6 };
}
