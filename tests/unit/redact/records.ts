import { createScanner, type Scanner } from '../../../workers/redact/scanner.ts';
import { redact } from './run.ts';

export const line = (value: unknown) => `${JSON.stringify(value)}\n`;
export const base64 = (text: string) => Buffer.from(text, 'latin1').toString('base64');
export const hidden = async (value: unknown, rules = {}) => JSON.parse((await redact(line(value), rules)).copy);

export function countingScanner(): Scanner & { reads: number } {
  const inner = createScanner();
  const scanner = { ...inner, reads: 0 };
  scanner.find = (...given) => inner.find(...given).finally(() => scanner.reads++);
  scanner.echo = (...given) => inner.echo(...given).finally(() => scanner.reads++);
  return scanner;
}
