import { announce } from './notices.ts';

/** Handing over a promise keeps the click's permission while the worker prepares the text. */
export async function copyText(text: string | Promise<string | Blob>, done: string): Promise<void> {
  if (!navigator.clipboard) throw new Error('This browser allows copying only on a secure page.');
  const blob = Promise.resolve(text).then((part) => new Blob([part], { type: 'text/plain' }));
  await navigator.clipboard.write([new ClipboardItem({ 'text/plain': blob })]);
  announce(done);
}
