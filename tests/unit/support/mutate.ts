import { fakes } from '../redact/fakes.ts';

export type Random = ReturnType<typeof random>;

export function random(seed: number) {
  let state = seed;
  const below = (limit: number) => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    return (Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97) >>> 8) % Math.max(1, limit);
  };
  return { below, pick: <T>(choices: readonly T[]) => choices[below(choices.length)] };
}

export interface Plant {
  secret: string;
  /** The text that makes it a secret. Once damage has broken this up, nothing says that it is one. */
  carrier: string;
}

const STRING_MEMBER = /"[\w.]+": ?"(?:[^"\\\n]|\\.)*"/g;
const SCALAR_MEMBER = /("[\w.]+": ?)("(?:[^"\\\n]|\\.)*"|[-\d.]+|null|true|false)/g;

const ODD_VALUES = [
  ...['null', 'true', '0', '-1', '1e308', '-1e308', '1e999', '0.5', '123456789012345678901234567890', 'NaN'],
  ...['-Infinity', '""', '"12"', '"__proto__"', '"constructor"', '"toString"', '"9999-12-31T23:59:59Z"', '[]', '{}'],
  ...['[null]', '[[]]', '[{}]', '{"__proto__":{"id":1}}', '{"toString":1,"valueOf":1}', '"\\u001b[31mred\\u001b[0m"'],
  ...['"\\ud800"', '"{\\"a\\":[1,"', '"[null]"', '"<script>"', '"é😀"', `${'['.repeat(400)}${']'.repeat(400)}`],
];
const DEBRIS = [
  ...['{', '}', '[', ']', '"', '\\', ',', ':', '\n', '\r', '\r\n', '\n{', '/*', '*/', '//', '#', '\ufeff', '\0', 'é'],
  ...['\n```json\n', '\nINFO [main] started {ok}\n', '\ndata: ', '\nevent: x\n', '"data":[{', '"spans":{', '{"a":'],
];

function replaceOne(text: string, pattern: RegExp, { pick }: Random, by: (match: RegExpMatchArray) => string) {
  const match = pick([...text.matchAll(pattern)]);
  return match ? text.slice(0, match.index) + by(match) + text.slice(match.index + match[0].length) : text;
}

/** Puts fake secrets into strings of a trace: by shape, by key, in a URL, and echoed with no label. */
export function plant(trace: string, seed: number, dice: Random): { text: string; plants: Plant[] } {
  const fake = fakes(seed);
  const [token, password, inUrl] = [fake.token(36), fake.password(), fake.token(20)];
  const shaped = ` ${['ghp', token].join('_')} `;
  const url = ` postgres://app:${inUrl}@db.example.com/shop `;
  const member = `,"password":"${password}"`;
  let text = trace;
  for (const addition of [shaped, url, ` refused ${password} twice`]) {
    text = replaceOne(text, STRING_MEMBER, dice, ([found]) => `${found.slice(0, -1)}${addition}"`);
  }
  text = replaceOne(text, STRING_MEMBER, dice, ([found]) => found + member);
  const plants = [
    { secret: token, carrier: shaped },
    { secret: inUrl, carrier: url },
    { secret: password, carrier: member },
  ];
  return { text, plants };
}

/** Changes that leave it JSON, or nearly, and so reach the importers and all that follows them. */
const ODDITIES: ((text: string, dice: Random) => string)[] = [
  (text, dice) => replaceOne(text, SCALAR_MEMBER, dice, ([, key]) => key + dice.pick(ODD_VALUES)),
  (text, dice) => replaceOne(text, /"\w+": ?(?=[[{])/g, dice, ([key]) => `${key}${dice.pick(ODD_VALUES)},"was":`),
  (text, dice) => replaceOne(text, /"\w+":/g, dice, () => dice.pick(['"other":', '"__proto__":', '"data":'])),
  (text, dice) => {
    const ids = /("\w*(?:id|Id)": ?)("[^"\\\n]*")/g;
    const other = dice.pick([...text.matchAll(ids)])?.[2];
    return replaceOne(text, ids, dice, ([, key]) => key + other);
  },
  (text, { below }) => {
    const lines = text.split('\n');
    lines.splice(below(lines.length), below(2), lines[below(lines.length)]);
    return lines.join('\n');
  },
  (text, { pick }) => text.replaceAll('\n', pick(['\r\n', '\r', '', '\n\n'])),
];

const DAMAGES: typeof ODDITIES = [
  (text, { below }) => text.slice(0, below(text.length)),
  (text, { below }) => text.slice(below(text.length >> 1)),
  (text, { below, pick }) => {
    const at = below(text.length);
    return text.slice(0, at) + pick(DEBRIS) + text.slice(at + pick([0, 0, 1, below(300)]));
  },
  (text, { below }) => {
    const [from, to] = [below(text.length), below(text.length)];
    return text.slice(0, to) + text.slice(from, from + below(600)) + text.slice(to);
  },
  (text, dice) => replaceOne(text, /[[\]{}",:]/g, dice, () => ''),
];

export function mutate(text: string, dice: Random): string {
  let mutated = text;
  for (let left = dice.pick([0, 1, 3, 10, 30]); left > 0; left--) mutated = dice.pick(ODDITIES)(mutated, dice);
  for (let left = dice.pick([0, 0, 1, 2, 6]); left > 0; left--) mutated = dice.pick(DAMAGES)(mutated, dice);
  return mutated;
}
