import { announce } from './notices.ts';

/** Handing over a promise keeps the click's permission while the worker prepares the text. */
export async function copyText(text: string | Promise<string>, done: string): Promise<void> {
  if (!navigator.clipboard) throw new Error('This browser allows copying only on a secure page.');
  await navigator.clipboard.write([new ClipboardItem({ 'text/plain': text })]);
  announce(done);
}
