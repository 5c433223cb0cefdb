// A credential that one message or command asks for, and the next message or result gives.

import { type Hit, hitAt } from '../hit.ts';
import { fits, nearbyRule } from '../judge/fits.ts';
import { type Role, roleInPhrase } from '../judge/names.ts';
import { UUID } from '../judge/values.ts';
import { findInProse } from './prose.ts';

const MAY_ASK = /pass|token|key|secret|pin\b|code|rand |pwgen/i;
const ASKS =
  /\b(?:what|enter|paste|provide|send|need|share|give|tell|type|confirm|echo|printenv|cat|get|read|print)\b.{0,140}$/i;
/** A command or path that brings a credential up. */
const FETCHES = /passw|[_.]pass\b|token(?![a-z])|[_.]key\b|apikey|secret|openssl rand |pwgen/i;
/** Source code, a listing, a checksum or an id. */
const FETCHES_ANOTHER =
  /\.(?:md|[jt]sx?|py)\b|\b(?:git|ls|find|wc) |sum\b|hash|REDACTED|(?:\b|_)(?:id|name)\b|[a-z]Id\b/;

/** The kind of credential that a message, a command, a query or a path ends by asking for. */
export function askedFor(text: string, isRequest: boolean): Role {
  const end = text.slice(-160);
  // The last sentence.
  const tail = end.slice(end.lastIndexOf('. ', end.length - 5) + 1);
  if (!MAY_ASK.test(tail)) return 'none';
  const question = ASKS.exec(tail)?.[0] ?? '';
  const role = roleInPhrase(question);
  if (role !== 'none') return role;
  if (/code (?:\w+ ){0,2}(?:sent|texted|from your)/.test(question)) return 'pin';
  if (/token\W*$/i.test(question)) return 'secret';
  return isRequest && text.length < 160 && FETCHES.test(text) && !FETCHES_ANOTHER.test(text) ? 'likely' : role;
}

/** The credential in the reply to such a question. */
export function findInAnswer(text: string, role: Role, hits: Hit[]): void {
  const word = text.trim();
  const start = text.indexOf(word);
  if (/\s/.test(word)) {
    if (text.length < 200 && role !== 'likely') findInProse({ text, start: 0, end: 0, role, hits });
  } else if (fits(role, word, '') && !/["{]/.test(word) && (role !== 'likely' || !UUID.test(word)))
    hits.push(hitAt(text, start, start + word.length, nearbyRule(role)));
}
