import { findEmbedded } from './embedded.ts';
import { eachMatch, type Hit, hasMarker, hitAt, MASK, RANK, type Rule } from './hit.ts';
import { findForeignLabels, findLabelled, LABEL_CUES } from './labels.ts';
import { beginsAsText, decodeBase64, wrappedEnd } from './layers.ts';
import { FOREIGN_PASSWORD, FOREIGN_SECRET, isSensitive } from './names.ts';
import type { Field, Reader } from './pass.ts';
import { findEmails, findHomeFolders, findIpv6, findNumbers, isCard, PERSONAL } from './personal.ts';
import { findAt, findCookies, findPasswordFiles, POSITIONS } from './positions.ts';
import { ACCESS_CUES, askedFor, findInAnswer, findLoosePasswords, findNearAccess } from './prose.ts';
import { findGiven, findPrivateKeys, findRandom, findShapes } from './shapes.ts';
import { createSurveyor, HAS, type Survey } from './survey.ts';
import { findInManifests } from './tables.ts';
import { echoes, isPlaceholder, labelledHit, UUID } from './values.ts';

const MEMORY: Rule = { kind: 'memory', category: 'memory', reason: "The agent's long-term memory", rank: RANK.context };
const MEMORY_BLOCK =
  /<((?:user_|long_term_)?memor(?:y|ies))>(?! [a-z])\s{0,9}((?:[^<]|<(?!\/?\1>)){1,100000}?)(?=\s{0,9}<\/\1>)/g;
const isRecollection = (text: string) =>
  !isPlaceholder(text) &&
  !/^[\d.]+ ?[KMGT]i?B|^Out of memory/.test(text) &&
  /\p{L}{2} .*\p{L}{3}|\p{Lo}{4}/su.test(text.slice(0, 400));

function findMemoryBlocks(text: string, hits: Hit[]): void {
  if (!/<\/\w{0,10}memor/.test(text)) return;
  eachMatch(MEMORY_BLOCK, text, ({ index, 0: block, 2: body }) => {
    if (isRecollection(body)) hits.push(hitAt(text, index + block.length - body.length, index + block.length, MEMORY));
  });
}

interface Search {
  find(text: string, hits: Hit[], cue: number): void;
  /** It reads around each of its cues. Others read the whole text, once. */
  isLocal: boolean;
}

const cued = (cues: string[], search: Search | null) => cues.map((cue): [string, Search | null] => [cue, search]);
const NEAR_ACCESS = { find: findNearAccess, isLocal: true };

const CUES = [
  ...cued(LABEL_CUES, null),
  ...POSITIONS.flatMap((position) =>
    cued(position.cues, {
      find: (text, hits, cue) => findAt(position, text, hits, cue),
      isLocal: position.pattern.sticky,
    }),
  ),
  ...cued(['begin '], { find: findPrivateKeys, isLocal: false }),
  ...cued(['memor'], { find: findMemoryBlocks, isLocal: false }),
  ...cued(ACCESS_CUES, NEAR_ACCESS),
  ...cued(['kind: '], { find: findInManifests, isLocal: false }),
  ...cued(['/home/', '\\home\\', '-home-', 'users', 'and settings'], { find: findHomeFolders, isLocal: false }),
];
const FOREIGN_PASSWORDS = new RegExp(FOREIGN_PASSWORD, 'gi');
const FOREIGN_SECRETS = new RegExp(FOREIGN_SECRET, 'g');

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

function findInText(surveyed: Survey, { role }: Field, hits: Hit[]): void {
  const { text, has, cues } = surveyed;
  const first = hits.length;
  const spared = role === 'id' || role === 'opaque';
  if (surveyed.runs.length > 0) findInRuns(surveyed, spared, hits);
  if (has & HAS.at) findEmails(text, hits);
  if (has & HAS.sign && has & (HAS.upper | HAS.at) && has & HAS.digit && !spared) findLoosePasswords(text, hits);
  if (has & HAS.digit && role !== 'time') {
    if (has & (HAS.number | HAS.colon) && role !== 'count' && (!spared || /[ .:+]|-\d\d-|^[A-Z]{2}\d/.test(text))) {
      if (has & HAS.number) findNumbers(text, hits, spared);
      if (has & HAS.colon) findIpv6(text, hits);
    }
    if (text.length >= 16 && (has & (HAS.sign | HAS.colon) || surveyed.runs.length > 0))
      findPasswordFiles(text, (has & HAS.colon) !== 0, hits);
  }
  if (has & HAS.foreign) {
    findForeignLabels(text, FOREIGN_PASSWORDS, 'password', hits);
    findForeignLabels(text, FOREIGN_SECRETS, 'likely', hits);
  }
  let labelEnd = 0;
  let searched: Search[] | undefined;
  for (let index = 0; index < cues.length; index += 2) {
    const at = cues[index];
    const search = CUES[cues[index + 1]][1];
    if (!search) {
      if (at + 1 >= labelEnd) labelEnd = findLabelled(text, at, hits);
    } else if (search.isLocal) {
      if (search !== NEAR_ACCESS || has & HAS.digit) search.find(text, hits, at);
    } else if (!searched?.includes(search)) {
      searched ??= [];
      searched.push(search);
      search.find(text, hits, at);
    }
  }
  // What already holds a marker was hidden before.
  let kept = first;
  for (let index = first; index < hits.length; index++) {
    if (!hits[index].value.includes(MASK) || hits[index].rule === MEMORY) hits[kept++] = unwrapped(hits[index]);
  }
  if (kept < hits.length) hits.length = kept;
}

/** The first pass: secrets by shape, label and position. */
export const FINDER: Reader = {
  shortest: 6,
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
