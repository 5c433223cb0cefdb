// Turns a name such as `search_catalog` into "Searched the catalog".

const IRREGULAR =
  'get:got find:found run:ran read:read write:wrote send:sent set:set put:put make:made build:built buy:bought ' +
  'pay:paid hold:held take:took think:thought choose:chose split:split reset:reset zip:zipped unzip:unzipped ' +
  'stop:stopped plan:planned scan:scanned submit:submitted commit:committed cancel:cancelled transfer:transferred ' +
  'drop:dropped ship:shipped log:logged tag:tagged plot:plotted format:formatted draw:drew bring:brought';
const REGULAR =
  'add compact analyse analyze answer append apply approve archive ask assign book browse calculate call change charge ' +
  'check classify clear click close compare compile compute confirm convert copy count crawl create delete deploy ' +
  'describe download draft edit escalate estimate evaluate execute export extract fetch filter generate import ' +
  'insert inspect install invoke issue list load locate mark merge move navigate notify open parse place poll post ' +
  'print process publish pull push query rank refund register remove rename render renew reply request rerank ' +
  'research reserve resolve respond restart restore retrieve review save schedule scrape search select sign sort ' +
  'start store summarise summarize sync test track translate update upload validate verify view visit wait';

const PAST = new Map([
  ...IRREGULAR.split(' ').map((pair) => pair.split(':') as [string, string]),
  ...REGULAR.split(' ').map((verb): [string, string] => [
    verb,
    `${verb.replace(/e$/, '').replace(/(?<![aeo])y$/, 'i')}ed`,
  ]),
  ['look', 'looked'],
]);

/** Built-in tools of coding agents and hosted assistants, by their words. */
const KNOWN: [RegExp, string][] = [
  [/^(?:bash|(?:local )?shell(?: call| command)?|exec(?: command)?|terminal)$/, 'run a command'],
  [/^(?:code interpreter|python(?: repl)?)$/, 'run some code'],
  [/^glob$/, 'look for files'],
  [/^(?:grep|file search(?: call)?)$/, 'search the files'],
  [/^(?:web search(?: call)?|bing grounding|google search)$/, 'search the web'],
  [/^web fetch$/, 'fetch a web page'],
  [/^read(?: file)?$/, 'read a file'],
  [/^write(?: file)?$/, 'write a file'],
  [/^(?:(?:multi )?edit(?: file)?|apply patch)$/, 'edit a file'],
  [/^(?:todo write|write todos|update plan)$/, 'update its to-do list'],
  [/^(?:task|agent|spawn agent)$/, 'ask a subagent for help'],
  [/^final (?:answer|result)$/, 'write the final answer'],
];

/** Verbs that end a name as often as they begin one, and are seldom its noun. */
const TRAILING_VERBS = /^(?:search|fetch|read|write|get|create|update|delete|list|check|lookup)$/;
const NEEDS_NO_ARTICLE =
  /^(?:an?|the|all|to|for|from|in|on|by|with|at|of|up|out|and|or|if|its?|my|some|about|into|as|is|that|whether)$|\d/i;
const ACRONYMS = /\b(?:sql|url|api|id|pdf|csv|json|html|http|sms|faq|crm|db|mcp|ip|sku)\b/g;

function wordsOf(name: string): string[] {
  const own = name.replace(/^mcp__.+__/, '');
  // A label that is already prose keeps its capitals.
  if (own.includes(' ')) return own.replace(/^./, (first) => first.toLowerCase()).split(/ +/);
  return own
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[ _./:-]+/)
    .filter(Boolean);
}

/** Only plain words are taken apart: markers and other scripts stay as they are. */
const isPlain = (name: string) => /^[A-Za-z][\w ./:'-]*$/.test(name);

/** What a tool does, starting with a verb that `inThePast` knows. Null when its name has no such verb. */
export function deedOf(name: string): string | null {
  if (!isPlain(name)) return null;
  let words = wordsOf(name);
  const known = KNOWN.find(([pattern]) => pattern.test(words.join(' ').toLowerCase()));
  if (known) return known[1];
  const isVerb = (word: string) => PAST.has(word) || word === 'lookup';
  const last = words[words.length - 1];
  // In `refund_status` and `book_details` the first word is a noun.
  if (
    words.length === 2 &&
    /^(?:status|details|info|history)$/.test(last) &&
    !/^(?:get|check|fetch|read|set|update|list|lookup|poll)$/.test(words[0])
  )
    return null;
  if (!isVerb(words[0])) {
    if (TRAILING_VERBS.test(last)) words = [last, ...words.slice(0, -1)];
    else if (words.length > 2 && TRAILING_VERBS.test(words[1])) words = words.slice(1);
    else return null;
  }
  const [verb, ...rest] = words;
  const object = rest.join(' ').replace(ACRONYMS, (acronym) => acronym.toUpperCase());
  const article = rest.length > 0 && !NEEDS_NO_ARTICLE.test(rest[0]) && !name.includes(' ') ? 'the ' : '';
  return `${verb === 'lookup' ? 'look up' : verb} ${article}${object}`.trim();
}

export function inThePast(deed: string): string {
  return deed.replace(/^\w+/, (verb) => PAST.get(verb) ?? `${verb.replace(/e$/, '')}ed`);
}

export function nameInWords(name: string): string {
  return isPlain(name) && !name.includes(' ') ? wordsOf(name).join(' ') : name;
}
