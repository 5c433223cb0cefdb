import {
  charactersBefore,
  credential,
  doubtful,
  eachMatch,
  type Hit,
  hitAt,
  lastGroup,
  MASK,
  matchAt,
  RANK,
} from './hit.ts';
import { nameOf, type Role, roleInPhrase } from './names.ts';
import {
  GROUPS,
  HEX,
  hasDigitsForLetters,
  isCode,
  isGrouped,
  isPlaceholder,
  isProse,
  isRandom,
  isTechnical,
  looksChosen,
  looksMadeUp,
  looksStrong,
  ruleFor,
  trimmed,
  UUID,
} from './values.ts';
import { isCommon, STOP_WORDS, wordShare } from './words.ts';

const NEARBY = credential('secret', 'Looks like a credential and stands next to a word for one', RANK.context);
const NEARBY_PASSWORD = { ...NEARBY, kind: 'password' };

const BREAKS = String.raw`\s"'\x60“”‘’「」，。：；、（）\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af`;
const WORD = new RegExp(`[^${BREAKS}]{1,4000}`, 'y');
/** A word that is more than letters and punctuation, or else the end of the sentence. */
const NEXT = new RegExp(
  String.raw`(?<![^${BREAKS}])(?=[^${BREAKS}]{0,40}?(?:[\d!@#$%^&+=~\x1a]|[a-z][A-Z]|-[a-z]+-[a-z]+-)|[a-z]{13})[^${BREAKS}]|(\.\s(?!It|Use|Here|Try|New|The new|Please)|(?<![:?\n\x60])\n|[。{}])`,
  'g',
);
const BASE32_GROUPS = /(?<=: )(?=.{0,19}[G-Z])(?:[A-Z2-7]{4} ){3,7}[A-Z2-7]{4}\b/;
const OLD_AND_NEW = /^["'`]?(?: to |,? \(?(?:was|now|not|or) )/;
const TELLS =
  /(?:\b(?:is|was|to|be|now|s|as|are|ist|lautet|est|es|use|using|try|with|word|or|(?<=(?:ged|ord|set) )from)|^\p{L}{0,2} \p{L}{1,2} |[é:=—–>→是为為は는은-])[\s:"'`*“「(]{0,10}$/iu;
const NAMES_ANOTHER =
  /\b(?:user(?:name)?|account|for|named|called|in|at|on|of|manager|by|id|version|host|branch|ticket|ending|model|bucket|table|pod)\W{0,4}$/i;
const TOLD_IN_QUOTES =
  /^(?!\()[^\n.]{0,60}?(?:\b(?:is|to|was|be|now):?|:) (?:"([^"\n]{3,99})"|'([^'\n]{3,99})'|`([^`\n]{3,99})`|“([^”\n]{3,99})”)/;
const TOLD_PLAINLY =
  /^(?: for [^\n.,]{1,40}:|(?: for [^\n.,]{1,40})? is:?) ([a-z]{6,30}|[a-z]+(?:-[a-z]+){2,9}|(?:[a-z]{3,10} ){3,23}[a-z]{3,10})(?=[.,]?(?:$|\n)|[.,] )/;
/** Twelve or more words with none of grammar among them, as a wallet's phrase has. The sentence may go on. */
const TOLD_WORDS = new RegExp(
  `^[^\\n.]{0,40}?(?::| is| are)((?: (?!(?:${[...STOP_WORDS].join('|')})\\b)[a-z]{3,8}\\b){12,24})`,
);
/** A command or a question, and then a line with one word on it. */
const ASKING_LINE =
  /(?:[$#>%] |\b(?:echo|cat|printenv|get|print|show|read|[Ww]hat|[Ee]nter|[Yy]our|[Nn]ew|[Gg]enerated)\b)[^\n]{0,140}$/;
const ANSWER_BELOW = /^[^\n]{0,90}\n\s{0,9}(?:(?:[Uu]ser|[Hh]uman|[Cc]ustomer|A): |> )?([^\s=]{6,120}=*)(?=\r?\n|$)/;
/** A quoted value, and what joins it to a name that comes after it: a comment, a comparison or a target. */
const COMMENTED =
  /(?<=["']([^\s"']{8,200})(["'](?:[;,)]{0,2} {1,20}(?:#|\/\/|--) (?:(?:the|my|prod|db|admin|root|api|old) ){0,2}| (?:to|into|==+|->) | where \w{1,20} ?= ?'|, ?(?:for\w{1,20}: ?"|(?=[\w.]{0,40}get\w{1,30}\(\))))))/iy;
const LEADS_UP =
  /(?<=( (?:as|is|for) (?:(?:the|my|your|our|an?|its) (?:[\w-]{1,20} ){0,3})?| \((?:[\w']{1,20} ){0,3}))/y;

const RESOURCE_NAME = /^(?![a-z]+-[a-z]+-\d\d\d?$)[a-z]+(?:[_.-][a-z]*\d*)+$|^[A-Z\d_]+$|cred|secret|key|token|prod/;

const shortestFor = (role: Role) => (role === 'pin' ? 3 : role === 'password' ? 6 : 10);

/** Whether so many characters with no space among them begin from `start` up to `end`. */
function hasWordOf(length: number, text: string, start: number, end: number): boolean {
  for (let first = start; first < end && first + length <= text.length; ) {
    let at = first + length - 1;
    while (at >= first && text.charCodeAt(at) !== 32) at--;
    if (at < first) return true;
    first = at + 1;
  }
  return false;
}

/** `lead` is what stands between the name and the value. */
function fits(role: Role, value: string, lead: string): boolean {
  const isTold = TELLS.test(lead.slice(-14)) || lead.trim() === '';
  if (role === 'pin')
    return (
      isTold &&
      (/^\d{3,10}$|^\d{3}-\d{3}$/.test(value) ||
        (/^(?=.*\d)[A-Za-z\d-]{6,40}$/.test(value) && !isTechnical(value) && wordShare(value) < 0.5))
    );
  if (
    value.length < shortestFor(role) ||
    /(?:^|[,;])[\w.-]+=[^=]|^[A-Z\d]+h?-[a-z]{5,}$|^[<{[/]|\]\(|:\/\//.test(value)
  )
    return false;
  if (isTechnical(value) || isCode(value) || isPlaceholder(value) || NAMES_ANOTHER.test(lead.slice(-14))) return false;
  const earlier = nameOf(/([A-Za-z][\w-]*)\W*(?:is |was )?$/.exec(lead.slice(-30))?.[1] ?? '').role;
  if (earlier === 'id' || earlier === 'opaque') return false;
  if (isRandom(value)) {
    if (role === 'password' || role === 'secret')
      return isTold || !(UUID.test(value) || HEX.test(value)) || lead.length < 24;
    return isTold && (role !== 'maybe' || lead === ' is ' || ruleFor(role, value) !== undefined);
  }
  if (role === 'password') {
    if (isTold && /^\d{6,}$|^[a-z]+(?:-[a-z]+){3,}$/.test(value)) return true;
    return looksMadeUp(value) && (isTold || looksStrong(value) || (/["'`]$/.test(lead) && looksChosen(value)));
  }
  return role !== 'maybe' && isTold && looksMadeUp(value) && !RESOURCE_NAME.test(value);
}

/** A password of plain words counts only when the sentence says that this is it. */
function toldPassword(ahead: string): [number, string] | undefined {
  const quoted = TOLD_IN_QUOTES.exec(ahead);
  const match = quoted ?? TOLD_PLAINLY.exec(ahead) ?? TOLD_WORDS.exec(ahead);
  const value = match && lastGroup(match).trimStart();
  if (!match || !value || isPlaceholder(value) || isProse(value) || isTechnical(value)) return undefined;
  if (NAMES_ANOTHER.test(match[0].slice(0, match[0].lastIndexOf(value)).slice(-14))) return undefined;
  if (
    !quoted &&
    !value.includes(' ') &&
    (isCommon(value) ||
      STOP_WORDS.has(value) ||
      /^\w+(?:ed|ing|ble|ly|ive|al|ent|ure|ary|ong|ect|ort|ete|ate)$/.test(value))
  )
    return undefined;
  return [match[0].lastIndexOf(value), value];
}

const DIGIT_IN_WORD = /\d(?:[^\s\d]|(?<=[^\s\d].))/;
const DIGIT_WORD =
  /(?<=^|[\s"'`(“[>=,]|::)(?=[\w!@#$%^&*+?.-]{0,39}\d)[A-Za-z\d][\w!@#$%^&*+?.-]{7,39}(?<!\.)(?=[.,]?(?:[\s"'`)”\]<;]|$))/g;

const isSpelledLikePassword = (word: string) =>
  looksStrong(word) &&
  (hasDigitsForLetters(word) ||
    (/\d.*\d|[!@#$%^&*]/.test(word) &&
      !/\.|^[a-z][A-Z][a-z]{3}|^[A-Z]{3,}\d{3,}\w{1,2}$|^(?:[A-Z][a-z]+){3,}\d+$|^[A-Z]{2,}[-_]|-.*-|_.*_|%[\dA-F]{2}|^\d{4}|^\w+[A-Z][a-z]{4,}$|^\w+\$\d$|^[a-z]+[A-Z]\w*[a-z]{4}\d+$/.test(
        word,
      )));

/** Talk of a password makes a word spelled like one suspect, on either side and across sentences. */
function findStrongNearby(text: string, start: number, end: number, hits: Hit[]): void {
  const from = Math.max(0, start - 80);
  const around = text.slice(from, end + 160);
  if (!/\d/.test(around) || around.includes(MASK)) return;
  eachMatch(DIGIT_WORD, around, ({ index, 0: word }) => {
    const at = from + index;
    const between = at < start ? text.slice(at, start) : text.slice(end, at);
    const isWhole =
      (index > 0 || from === 0) && (index + word.length < around.length || at + word.length === text.length);
    if (!isWhole || between.includes('\n') || !isSpelledLikePassword(word)) return;
    if (fits('password', word, charactersBefore(text, at, 30))) hits.push(hitAt(text, at, at + word.length, LOOSE));
  });
}

export const ACCESS_CUES =
  'login,log in,logon,sign in,signtool,auth,connect,admin,root,sudo,ssh,ftp,smtp,imap,ldap,_bind,vnc,vpn,wifi,wlan,cred,unlock,crypt,username,user:,_user,adduser,basic,account,smb,snmp,protect,keystore,net use,redis,/ru ,pass,secret,keymaterial'.split(
    ',',
  );
const ABOUT_ACCESS = new RegExp(
  `${ACCESS_CUES.join('|').replace('auth', 'auth(?!or)').replace('|pass|', '|passw|')}`,
  'i',
);
const NAMES_A_THING =
  /\b(?:as|to|ssid|name|connect|server|database|db|import|class|type|new|def|function|role|group|profile|tenant|account|project|team|device|dashboard)\W{0,4}$/i;
/** Sizes, status codes and years, which end the names of many things. */
const USUAL_NUMBER =
  /(?<!\d)(?:16|32|64|128|256|384|512|365|1024|2048|4096|25519|1305|448|509|[45]0\d)(?!\d)|[-_]20\d\d/;

/** After another literal in a call, or after a user's name in a command. */
const LATER_ARGUMENT = /["'], ?["']$|(?:auth|login|user|admin|root):? [a-z][\w.@-]{1,30} (?:using |p: ?)?$/i;

/** The same for talk of logging in. This is how passwords given by position to an unknown command or call go. */
export function findNearAccess(text: string, hits: Hit[], cue: number): void {
  const ahead = text.substr(cue, 125);
  if (!DIGIT_IN_WORD.test(ahead)) return;
  eachMatch(DIGIT_WORD, ahead, ({ index: offset, 0: word }) => {
    const index = cue + offset;
    // In quotes, camel case is no sign of a variable.
    const spelled = /["']/.test(text[index - 1]) ? word.replace(/^[a-z]{3}/, 'Abc') : word;
    if (offset === 0 || word.length > 26 || USUAL_NUMBER.test(word)) return;
    const before = charactersBefore(text, index, 80);
    if (
      !(isSpelledLikePassword(spelled) && word.length < 24) &&
      !(LATER_ARGUMENT.test(before) && looksChosen(word) && /[^a-z\d]/.test(word))
    )
      return;
    if (!ABOUT_ACCESS.test(before) || NAMES_A_THING.test(before.slice(-14)) || before.includes(MASK)) return;
    if (fits('password', word, `${before}'`)) hits.push(hitAt(text, index, index + word.length, LOOSE));
  });
}

/** Plain conversation: the first thing in the sentence that looks like what the name from `start` to `end` means. */
export function findInProse(text: string, start: number, end: number, role: Role, hits: Hit[]): void {
  const rule = role === 'password' ? NEARBY_PASSWORD : NEARBY;
  const reach = role === 'password' || role === 'secret' ? 100 : 48;
  // Inline markup parts words as spaces do.
  const given = text.slice(end, end + reach + 120);
  const ahead = given.includes('</')
    ? given.replace(/<\/?(?:b|i|em|strong|code|kbd)>/g, (tag) => ' '.repeat(tag.length))
    : given;
  const told = role === 'password' && toldPassword(ahead);
  if (told) {
    hits.push(hitAt(text, end + told[0], end + told[0] + told[1].length, rule));
    return;
  }
  const isLoose = role === 'maybe' || (role === 'likely' && ahead[0] !== ':');
  const grouped = isLoose ? ahead.includes(': ') && BASE32_GROUPS.exec(ahead) : GROUPS.exec(ahead);
  if (grouped && isGrouped(grouped[0]) && TELLS.test(ahead.slice(0, grouped.index)) && grouped.index < reach) {
    hits.push(hitAt(text, end + grouped.index, end + grouped.index + grouped[0].length, rule));
    return;
  }
  const near = ahead.slice(0, hasWordOf(shortestFor(role), text, end, end + reach + 12) ? reach + 12 : 0);
  for (let next = matchAt(NEXT, near, 0); next; next = matchAt(NEXT, near, next.index + 1)) {
    if (next[1]) break;
    const word = matchAt(WORD, text, end + next.index)?.[0].replace(/<\/.*/, '') ?? '';
    if (word.includes(MASK)) return;
    if (next.index === 0 && /\w/.test(text[end - 1] ?? '')) continue;
    const opening = /^[(*:]*/.exec(word)?.[0].length ?? 0;
    const value = trimmed(word.slice(opening).replace(/\*\*[.,]?$|\\[nrt"].*|\?$/, ''));
    const at = end + next.index + opening;
    if (!fits(role, value, ahead.slice(0, at - end))) continue;
    hits.push(hitAt(text, at, at + value.length, rule));
    if (!OLD_AND_NEW.test(text.substr(at + value.length, 12))) return;
  }
  const answer = role !== 'maybe' && ahead.includes('\n') && ANSWER_BELOW.exec(ahead);
  if (
    answer &&
    (ahead[0] === '\n' || ASKING_LINE.test(charactersBefore(text, start, 160) + text.slice(start, end))) &&
    fits(role, answer[1], '')
  ) {
    hits.push(hitAt(text, end + answer[0].length - answer[1].length, end + answer[0].length, rule));
  }
  if (role === 'password') findStrongNearby(text, start, end, hits);
  const [, noted, comment] = (role !== 'maybe' && role !== 'pin' && matchAt(COMMENTED, text, start)) || [];
  if (noted && comment && (isRandom(noted) || looksStrong(noted) || looksChosen(noted)) && fits(role, noted, '')) {
    hits.push(hitAt(text, start - comment.length - noted.length, start - comment.length, rule));
  }
  const lead = matchAt(LEADS_UP, text, start)?.[1];
  if (!lead) return;
  const behind = charactersBefore(text, start - lead.length, 200);
  const word = behind.slice(behind.search(/(?<!\S)\S*$/));
  const value = word.replace(/^["'`(]|["'`)]$/g, '');
  const from = start - lead.length - word.length + word.indexOf(value);
  if (fits(role, value, '')) hits.push(hitAt(text, from, from + value.length, rule));
}

const MAY_ASK = /pass|token|key|secret|pin\b|code|rand |pwgen/i;
const ASKS =
  /\b(?:what|enter|paste|provide|send|need|share|give|tell|type|confirm|echo|printenv|cat|get|read|print)\b.{0,140}$/i;
const FETCHES = /passw|[_.]pass\b|token(?![a-z])|[_.]key\b|apikey|secret|openssl rand |pwgen/i;
const FETCHES_ANOTHER =
  /\.(?:md|[jt]sx?|py)\b|\b(?:git|ls|find|wc) |sum\b|hash|REDACTED|(?:\b|_)(?:id|name)\b|[a-z]Id\b/;

/** The kind of credential that a message, a command, a query or a path ends by asking for. */
export function askedFor(text: string, isRequest: boolean): Role {
  const end = text.slice(-160);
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
    if (text.length < 200 && role !== 'likely') findInProse(text, 0, 0, role, hits);
  } else if (fits(role, word, '') && !/["{]/.test(word) && (role !== 'likely' || !UUID.test(word)))
    hits.push(hitAt(text, start, start + word.length, role === 'password' ? NEARBY_PASSWORD : NEARBY));
}

const LOOSE = doubtful('Mixes cases, digits and signs as a password does');
/** After an email address, or between a user and a host. */
const BY_ADDRESS =
  /@(?:[\w.-]{1,60}\.[a-z]{2,9}(?:[:|]| \/ )([^\s"'`/:,|]{8,60})(?<!\.)(?![^\s"'`,.])|(?<=(?:^|[\s"'=])[\w.-]{1,40}[:/]([^\s"'/:@]{8,40})@)(?=[\w.-]{3}))/g;
const SIGN = /[!@#$%^&*](?:(?<=[A-Za-z\d].)|(?=[A-Za-z\d]{2}))[\w!@#$%^&*+?-]{0,40}/g;

/** A word that only a password would be spelled like, with no name near it. */
export function findLoosePasswords(text: string, hits: Hit[]): void {
  eachMatch(BY_ADDRESS, text, ({ index, 0: whole, 1: after, 2: word = after }) => {
    const end = after ? index + whole.length : index;
    const isOther =
      /:\/\/\S*$|mailto:\S*$/.test(charactersBefore(text, index, 80)) ||
      /^@(?:sha|latest|main|v?\d+\.\d+(?!\.\d+\.\d|\d))/.test(text.substr(index, 16));
    if ((looksStrong(word) || looksChosen(word)) && !isOther)
      hits.push(hitAt(text, end - word.length, end, NEARBY_PASSWORD));
  });
  eachMatch(SIGN, text, ({ index, 0: { length } }) => {
    let start = index;
    while (index - start < 40 && /[\w+-]/.test(text[start - 1] ?? '')) start--;
    const end = index + length;
    if (end - start < 10 || end - start > 40 || !/^[A-Za-z\d]/.test(text[start])) return;
    const word = text.slice(start, end);
    if (!/[A-Z]/.test(word) || !/[a-z].*[a-z]/.test(word) || !/\d/.test(word)) return;
    if (!/^[\s"'`:=,(]?$/.test(text[start - 1] ?? '') || !/^(?:[\s"'`,;)]|\.?$|\.\s)/.test(text.substr(end, 2))) return;
    if (
      /%[\dA-F]{2}|&&|\*\*|[#@$^*]\d+$|@v\d|#L\d|@[\da-f]{6,}$|^[A-Z]+&[A-Z]|^\w+(?:[$#*&][A-Za-z_]+\d?)+$|^\D*\d\D*!$/.test(
        word,
      ) &&
      wordShare(word) > 0.3
    )
      return;
    if (!/%[\dA-F]{2}/.test(word) && !isPlaceholder(word)) hits.push(hitAt(text, start, end, LOOSE));
  });
}
