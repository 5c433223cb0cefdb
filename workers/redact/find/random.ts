// Values that nothing proves to be secrets. They are hidden until the user keeps them.

import { matchAt } from '../../../src/model/search.ts';
import { doubtful, type Hit, hitAt, MASK } from '../hit.ts';
import { nameOf } from '../judge/names.ts';
import { PROVIDER_ID } from '../judge/technical.ts';
import { ALPHABET, HEX, isRandom, UUID } from '../judge/values.ts';
import { wordShare } from '../judge/words.ts';
import { charactersBefore } from '../text.ts';

const RANDOM = doubtful('Long and random-looking, and not marked as an id or a hash');
const NAME_BEFORE = /([A-Za-z][\w.-]{0,40}(?: [A-Za-z]+)?)[\s"'`\\:=#(>*-]{1,8}(?:is |was )?$/;
const PUBLIC_BEFORE =
  /(?:ssh-\w+|ecdsa-\S+|h1:|sha\d+[:=-]|base64,|W\/"|(?:PUBLIC KEY|CERTIFICATE|SIGNATURE)[A-Z ]*-+)\s*$/i;
const HARMLESS_PARAMETER = /id$|^(?:utm_|ref)|^(?:state|v|q|list|si|after|before|start|from|page|ved|ei|usg|_gl)$/i;
/** Certificates and public keys, encrypted reasoning, content ids, wallet addresses and ULIDs. */
const PUBLIC_SHAPE =
  /^(?:sha\d+\/|MI[IG]|MF[kw]|AAAA[BCE]|gAAAAA|Qm\w{44}$|baf[yk]|bc1|[13][a-km-zA-HJ-NP-Z1-9]{32,33}$|0[\dA-HJKMNP-TV-Z]{25}$|age1|[A-Z]{1,4}_kw)/;

/** Whether the characters are those of a key, as opposed to words, hex or filler. */
function isKeyLike(body: string, saysSo: boolean): boolean {
  const isMixed = /[a-z]/.test(body) && /[A-Z]/.test(body) && (/\d/.test(body) || body.length >= 32);
  const isPlain = /^[A-Za-z\d]+$/.test(body) && (saysSo || (body.length >= 32 && /\d/.test(body) && !HEX.test(body)));
  if (!(isMixed || isPlain) || wordShare(body) > 0.4) return false;
  return /[A-Za-z\d]{12}/.test(body) && (saysSo || !/[\da-fA-F]{16}|AAAAAA|000000/.test(body));
}

/** Whether what stands before a run makes it public, an id, or a part of something longer. */
function isExplainedBy(before: string, saysSo: boolean): boolean {
  const goesOn = before.endsWith(MASK) || /(?:[\w:]\.|[\\%])$/.test(before.slice(-2));
  const isWrapped = before.endsWith('\n') && /^[\w+/]{58}/.test(before.slice(-61));
  if (goesOn || isWrapped || PUBLIC_BEFORE.test(before.slice(-40))) return true;
  const parameter = /[?&;]([\w-]{1,40})=$/.exec(before.slice(-42))?.[1];
  if (parameter ? HARMLESS_PARAMETER.test(parameter) : !saysSo && /:\/\/[^\s"']*$/.test(before)) return true;
  const { role } = nameOf(NAME_BEFORE.exec(before.slice(-56))?.[1] ?? '');
  return role === 'id' || role === 'opaque';
}

/** A credential of no known provider: a random run that nothing marks as an id, a hash or part of an address. */
export function findRandom(text: string, start: number, end: number, hits: Hit[]): void {
  const token = text.slice(start, end);
  // A value given to a name or a flag is suspect sooner than a word in a sentence.
  const isGiven = text[start - 1] === '=' || /^ -\w $/.test(text.substr(start - 4, 4));
  if (token.length < (isGiven ? 18 : 24) || token.length > 400 || PROVIDER_ID.test(token) || PUBLIC_SHAPE.test(token))
    return;
  const prefix = /^[a-z](?:[a-z\d]{0,11}[_-]){1,3}(?=.{20})/.exec(token)?.[0] ?? '';
  const saysSo = /(?:^|[_-])(?:sk|key|tok|token|secret|pat|api|live|private)[_-]/.test(prefix);
  if (!isKeyLike(token.slice(prefix.length), saysSo)) return;
  const isPath = /[a-z]{4}\/[a-z]{3,}\/|^\/(?:\/|[a-z]{3,}\/)/.test(token) || /^\.\w/.test(text.substr(end, 2));
  const isAlphabetOrDrawing = ALPHABET.test(token) || /(?:[hvHV]-?\d+){3}/.test(token);
  if (isPath || isAlphabetOrDrawing || text[end] === MASK) return;
  if (!isExplainedBy(charactersBefore(text, start, 120), saysSo)) hits.push(hitAt(text, start, end, RANDOM));
}

const GIVEN = doubtful('Random-looking value given to a client or a setting');
/** The callee, with the arguments before this one, or the variable. */
const GIVEN_TO =
  /(?<=\b(?:(\w{1,40})\(\s{0,20}((?:(?:"[^"\n]{0,99}"|'[^'\n]{0,99}'|[\w.$]{1,40}),\s{0,20}){0,2})b?["']|([A-Z][A-Z\d_]{2,60}|login)=["']?))/y;
const TAKES_A_KEY = /^(?:[A-Z]|init|start$|configure|setup|connect|login|new$|client$)|Client$/;
const TAKES_AN_ID =
  /^(?:get|find|load|delete|update|retrieve|is|equal|assert|parse|some|ok)|(?<!app)id$|hash|sha|md5|sum$|digest|error|exception|commit|account|zone|tag|head|build|release|run|job|trace|user|bytes|dec|^session/i;

/** Hex and UUIDs read as ids, except where a client is set up with one or a variable that names no id holds one. */
export function findGiven(text: string, start: number, end: number, hits: Hit[]): void {
  const given = end - start >= 24 && matchAt(GIVEN_TO, text, start);
  if (!given) return;
  const [, callee, earlier, variable] = given;
  const token = text.slice(start, end);
  const name = callee ?? variable;
  const isTaken = callee
    ? /["']/.test(text[end]) &&
      (UUID.test(token)
        ? /Client$|^init/.test(callee) && !earlier
        : TAKES_A_KEY.test(callee) || /^["'][A-Z\d]{8,}["']/.test(earlier))
    : HEX.test(token) && (token.length === 32 || /login/i.test(name));
  if (isTaken && !TAKES_AN_ID.test(name) && nameOf(name).role === 'none' && !PROVIDER_ID.test(token) && isRandom(token))
    hits.push(hitAt(text, start, end, GIVEN));
}
