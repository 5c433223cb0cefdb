// The first pass. A survey of each text says which rules can apply to it, and only those are run.

import { type Hit, hasMarker, hitAt, MASK, RANK } from '../hit.ts';
import { labelledHit, PERSONAL } from '../judge/labelled.ts';
import { FOREIGN_PASSWORD, FOREIGN_SECRET, isSensitive } from '../judge/names.ts';
import { echoes, UUID } from '../judge/values.ts';
import { beginsAsText, decodeBase64, wrappedEnd } from '../walk/base64.ts';
import * as Has from '../walk/has.ts';
import type { Field, Reader } from '../walk/pass.ts';
import { createSurveyor, type Survey } from '../walk/survey.ts';
import { findCookies } from './cookies.ts';
import { findEmbedded } from './embedded.ts';
import { findForeignLabels, findLabelled, LABEL_CUES } from './labels.ts';
import { isRecollection, MEMORY, MEMORY_BLOCK } from './memory.ts';
import { findPasswordFiles } from './password-files.ts';
import { ACCESS_CUES, findLoosePasswords, findNearAccess } from './passwords.ts';
import { findEmails, findHomeFolders, findIpv6, findNumbers, isCard } from './personal.ts';
import { findAt } from './position-row.ts';
import { POSITIONS } from './positions.ts';
import { findPrivateKeys } from './private-keys.ts';
import { askedFor, findInAnswer } from './questions.ts';
import { findGiven, findRandom } from './random.ts';
import { findShapes } from './shapes.ts';
import { findInManifests } from './tables.ts';

interface Search {
  find(text: string, hits: Hit[], cue: number): void;
  /** It reads around each of its cues. Others read the whole text, once. */
  isLocal: boolean;
}

const cued = (cues: string[], search: Search | null) => cues.map((cue): [string, Search | null] => [cue, search]);
const NEAR_ACCESS = { find: findNearAccess, isLocal: true };

/** Each word that sets a search off. Those of labels have none, since a label tells how far it has read. */
const CUES = [
  ...cued(LABEL_CUES, null),
  ...[...POSITIONS, MEMORY_BLOCK].flatMap((position) =>
    cued(position.cues, {
      find: (text, hits, cue) => findAt(position, text, hits, cue),
      isLocal: position.pattern.sticky,
    }),
  ),
  ...cued(['begin '], { find: findPrivateKeys, isLocal: false }),
  ...cued(ACCESS_CUES, NEAR_ACCESS),
  ...cued(['kind: '], { find: findInManifests, isLocal: false }),
  ...cued(['/home/', '\\home\\', '-home-', 'users', 'and settings'], { find: findHomeFolders, isLocal: false }),
];
const FOREIGN_PASSWORDS = new RegExp(FOREIGN_PASSWORD, 'gi');
const FOREIGN_SECRETS = new RegExp(FOREIGN_SECRET, 'g');

/** Long runs of base64 characters: files, keys of a known shape, and the doubtful. `spared` is for ids and hashes. */
function findInRuns({ text, runs }: Survey, spared: boolean, hits: Hit[]): void {
  const first = hits.length;
  let searchedTo = 0;
  let blockEnd = 0;
  for (let index = 0; index < runs.length; index += 2) {
    const start = runs[index];
    const end = runs[index + 1];
    const isFirstLine = start >= blockEnd;
    if (isFirstLine) blockEnd = wrappedEnd(text, start, end);
    if (isFirstLine && findEmbedded(text, start, blockEnd, spared, hits)) {
      while (runs[index + 2] < blockEnd) index += 2;
      continue;
    }
    if (start > 0 && !spared) findGiven(text, start, end, hits);
    if (end - start === 36 && UUID.test(text.slice(start, end))) continue;
    if (end > searchedTo) searchedTo = findShapes(text, start, searchedTo, hits);
    const isTaken = hits.length > first && hits[hits.length - 1].end >= end && hits[hits.length - 1].start <= start;
    if (!spared && !isTaken && !beginsAsText(text, start, end)) findRandom(text, start, end, hits);
  }
}

/** A credential in base64, such as that of Basic authentication, is known by the password in it. */
function unwrapped(hit: Hit): Hit {
  const decoded = hit.rule.category === 'credential' && hit.rule.rank !== RANK.shape && decodeBase64(hit.value);
  const inner = decoded && /^(?:[\w.@-]{0,64}:(?!\/\/))?([!-~]{6,200})\n?$/.exec(decoded)?.[1];
  if (inner && echoes(inner)) hit.value = inner;
  return hit;
}

function findAtCues({ text, has, cues }: Survey, hits: Hit[]): void {
  let labelEnd = 0;
  let searched: Search[] | undefined;
  for (let index = 0; index < cues.length; index += 2) {
    const at = cues[index];
    const search = CUES[cues[index + 1]][1];
    if (!search) {
      if (at + 1 >= labelEnd) labelEnd = findLabelled(text, at, hits);
    } else if (search.isLocal) {
      if (search !== NEAR_ACCESS || has & Has.DIGIT) search.find(text, hits, at);
    } else if (!searched?.includes(search)) {
      searched ??= [];
      searched.push(search);
      search.find(text, hits, at);
    }
  }
}

function findInText(surveyed: Survey, { role }: Field, hits: Hit[]): void {
  const { text, has } = surveyed;
  const first = hits.length;
  const spared = role === 'id' || role === 'opaque';
  if (surveyed.runs.length > 0) findInRuns(surveyed, spared, hits);
  if (has & Has.AT) findEmails(text, hits);
  if (has & Has.SIGN && has & (Has.UPPER | Has.AT) && has & Has.DIGIT && !spared) findLoosePasswords(text, hits);
  if (has & Has.DIGIT && role !== 'time') {
    // Even an id field can hold an address, a phone number, a Social Security number or an IBAN.
    const inId = spared || role === 'count';
    if (has & (Has.NUMBER | Has.COLON) && (!inId || /[ .:+]|-\d\d-|^[A-Z]{2}\d/.test(text))) {
      if (has & Has.NUMBER) findNumbers(text, hits, role, inId);
      if (has & Has.COLON) findIpv6(text, hits);
    }
    if (text.length >= 16 && (has & (Has.SIGN | Has.COLON) || surveyed.runs.length > 0))
      findPasswordFiles(text, (has & Has.COLON) !== 0, hits);
  }
  if (has & Has.FOREIGN) {
    findForeignLabels(text, FOREIGN_PASSWORDS, 'password', hits);
    findForeignLabels(text, FOREIGN_SECRETS, 'likely', hits);
  }
  if (surveyed.cues.length > 0) findAtCues(surveyed, hits);
  // What already holds a marker was hidden before.
  let kept = first;
  for (let index = first; index < hits.length; index++) {
    if (!hits[index].value.includes(MASK) || hits[index].rule === MEMORY) hits[kept++] = unwrapped(hits[index]);
  }
  if (kept < hits.length) hits.length = kept;
}

/** Secrets by shape, label and position. */
export const FINDER: Reader = {
  shortest: 6,
  // Ids in hex, UUIDs, nanoseconds and ISO times.
  inert:
    /^(?:(?:call_|span_|trace_)?(?:[\da-f]{16}){1,2}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|\d{19}|\d{4}-\d\d-\d\dT[\d:.Z+-]+)$/,
  survey: createSurveyor(CUES.map(([word]) => word)),
  text: findInText,
  value(text, { role }, hits) {
    if (!isSensitive(role) || (hasMarker(text) && /^(?:\S+ )?\[REDACTED:[a-z\d-]+\]$/.test(text))) return;
    if (role === 'cookie') findCookies(text.replace(/\[REDACTED:/g, MASK.repeat(10)), 0, text.length, hits);
    const hit =
      role === 'memory' && isRecollection(text)
        ? hitAt(text, 0, text.length, MEMORY)
        : labelledHit(text, 0, text.length, role);
    if (hit) hits.push(unwrapped(hit));
  },
  conversation: { askedFor, findInAnswer },
  number(digits, { role }) {
    if (role === 'none')
      return digits.length >= 14 && isCard(digits) ? hitAt(digits, 0, digits.length, PERSONAL.card) : undefined;
    return isSensitive(role) && /^\d{3,}$/.test(digits) ? labelledHit(digits, 0, digits.length, role) : undefined;
  },
};
