import { isCookieSecret } from '../find/cookies.ts';
import { isCredentialIn, isSensitive, type Name, nameOf, type Role, roleInPhrase, unsure } from '../judge/names.ts';
import type { Key, Keys } from './keys.ts';
import type { Stretch } from './stretch.ts';
import type { Tape } from './tape.ts';
import * as Token from './token.ts';

/** An object or array that the walk is inside. */
export interface Frame {
  token: number;
  /** The first token after it. */
  end: number;
  isArray: boolean;
  /** What its elements, or its `value` members, take. */
  role: Role;
  name: Name;
  key: string;
  inPayload: boolean;
  inDelta: boolean;
  /** What the members that name things say of the member that holds the value. Worked out when first needed. */
  siblings: Siblings | undefined;
  /** The roles of a table's columns, for the rows in it and for the cells of one row. */
  columns: Role[] | undefined;
  /** How many of its elements have been read. */
  position: number;
  parent: Frame | undefined;
}

interface Siblings {
  role: Role;
  /** The role comes from a form field's description, so it also holds for `text`. */
  described: boolean;
  name: string;
  type: string;
  hasUser: boolean;
  /** It is about a lock, an alarm or a second factor. */
  guards: boolean;
}

const LONGEST_NAME = 200;
const MEMORY_TOOL = /^(?:memory_(?:search|get|list|recall)|(?:search|recall|retrieve|load)_memor(?:y|ies))$/;
const SECRET_FLAG = /^(?:is_?)?(?:sensitive|secret|secured?|masked)$/i;
const SECRET_TYPE = /^(?:SecureString|sensitive|concealed|encrypted)$/i;
/** What lies under these and is called `key` is a credential. */
const HOLDS_A_KEY = /^(?:api|access|auth|licen[sc]e|webhook|signing|encryption)$/;
const FAILURE = /^\W*(?:\w*error|fail|could not|exception|no )/i;

/** What the JSON around a value says of it: its key, its siblings, its column or the element before it. */
export class Roles {
  constructor(
    readonly stretch: Stretch,
    readonly tape: Tape,
    private readonly keys: Keys,
  ) {}

  keyAt(token: number): Key {
    return this.keys.at(this.stretch, this.tape.start[token], this.tape.end[token]);
  }

  private rawAt(token: number): string {
    return this.stretch.slice(this.tape.start[token], this.tape.end[token]);
  }

  /** Sizes may count bytes, of which a character has up to three. */
  private mayName(token: number): boolean {
    const size = this.tape.end[token] - this.tape.start[token];
    return size <= LONGEST_NAME || (size <= 3 * LONGEST_NAME && this.rawAt(token).length <= LONGEST_NAME);
  }

  siblingsOf(frame: Frame): Siblings {
    if (frame.siblings) return frame.siblings;
    const { tape } = this;
    const siblings: Siblings = { role: 'none', described: false, name: '', type: '', hasUser: false, guards: false };
    let isFlagged = false;
    for (let token = frame.token + 1; token < frame.end - 1; token = tape.after(token)) {
      if (tape.type[token] !== Token.KEY) continue;
      const { text: key, name } = this.keyAt(token);
      if (key === 'user' || key === 'username' || key === 'ssid' || key === 'secret') siblings.hasUser = true;
      // These keys tell a model's token, and a JSON Web Key.
      if (key === 'logprob' || key === 'kty') siblings.type = key;
      isFlagged ||= tape.type[token + 1] === Token.LITERAL && SECRET_FLAG.test(key) && this.rawAt(token + 1) === 'true';
      if (tape.type[token + 1] !== Token.STRING || !this.mayName(token + 1)) continue;
      const { half, role: keyRole } = name;
      if (key === 'entity_id' || keyRole === 'enum')
        siblings.guards ||= /^(?:alarm|lock)\w*\.|(?:^|_)(?:t?otp|mfa|2fa)$/.test(this.rawAt(token + 1));
      if (keyRole === 'enum' && siblings.type !== 'Secret' && /type$|^event$|^kind$/i.test(key))
        siblings.type = this.rawAt(token + 1);
      if (half === 'name' && /\/secrets\/\w/.test(this.rawAt(token + 1)) && !isSensitive(siblings.role))
        siblings.role = 'likely';
      if ((half !== 'name' && half !== 'description') || (keyRole === 'id' && key !== 'ref')) continue;
      const said = this.rawAt(token + 1);
      const role = half === 'name' && key !== 'field' ? nameOf(said).role : roleInPhrase(said);
      if (keyRole !== 'enum') siblings.name = said;
      if (role === 'none' || isSensitive(siblings.role) || (keyRole === 'enum' && !isSensitive(role))) continue;
      siblings.role = role;
      siblings.described = half === 'description' || key === 'field';
    }
    if (isFlagged) siblings.type = 'sensitive';
    frame.siblings = siblings;
    return siblings;
  }

  /** For the half of a pair such as `{ name, value }` that holds the value. None when its siblings say nothing. */
  private pairedRole(frame: Frame, key: string, name: Name, token: number): Role | undefined {
    const { role, described, name: said, type } = this.siblingsOf(frame);
    if (name.half === 'value') {
      if (frame.role === 'cookie') return isCookieSecret(said, this.rawAt(token)) ? 'secret' : 'none';
      if (SECRET_TYPE.test(type)) return 'secret';
      if (role !== 'none') return role;
      if (name.role !== 'none') return undefined;
      return frame.name.group && frame.role === 'none' ? 'likely' : frame.role;
    }
    if (key === 'data' && /redacted_thinking|encrypted/.test(type)) return 'opaque';
    if (frame.role === 'memory' || (key === 'content' && /[_:]memory$/.test(type))) return 'memory';
    const isRecalled = name.payload && key !== 'input' && MEMORY_TOOL.test(said);
    if (isRecalled && !FAILURE.test(this.stretch.text.substr(this.tape.start[token], 80))) return 'memory';
    if (described) return role;
    // A Kubernetes Secret.
    if (key === 'data' && (type === 'Secret' || type === 'Opaque')) return 'secret';
    return (role === 'password' || role === 'secret') && this.tape.type[token] === Token.STRING ? 'likely' : undefined;
  }

  memberRole(frame: Frame, key: string, name: Name, token: number): Role {
    const paired = (name.half === 'value' || name.half === 'content') && this.pairedRole(frame, key, name, token);
    if (paired) return paired;
    // Keys that say little by themselves.
    if (key === 'token' && (frame.key === 'kwargs' || this.siblingsOf(frame).type === 'logprob')) return 'maybe';
    if (key === 'p' && this.siblingsOf(frame).hasUser) return 'likely';
    if (key === 'code' && this.siblingsOf(frame).guards) return 'pin';
    if (key === 'key' && (frame.name.group || HOLDS_A_KEY.test(frame.key) || this.siblingsOf(frame).hasUser))
      return 'likely';
    // Under `errors`, a field's name holds complaints about it.
    if (name.role !== 'none') return this.tape.holdsOthers(token) && /errors$/i.test(frame.key) ? 'none' : name.role;
    if (frame.role === 'memory') return /error|name|path|source/i.test(key) ? 'none' : 'memory';
    if (frame.role === 'cookie')
      return name.half === null && isCookieSecret(key, this.rawAt(token)) ? 'likely' : 'none';
    if (frame.key === 'data' && frame.role === 'secret') return 'secret';
    if ((frame.name.group || frame.role === 'password') && isCredentialIn(key)) {
      return this.tape.type[token] === Token.NUMBER ? 'none' : 'likely';
    }
    // The private parts of a JSON Web Key.
    return key.length < 3 && /^(?:d|p|q|dp|dq|qi|k)$/.test(key) && this.siblingsOf(frame).type === 'kty'
      ? 'likely'
      : 'none';
  }

  /** The roles of columns that are given as objects with a name, if any is sensitive. */
  describedColumns(list: Frame): Role[] | undefined {
    const roles: Role[] = [];
    for (let token = list.token + 1; token < list.end; token = this.tape.after(token)) {
      roles.push(this.siblingsOf({ ...list, token, end: this.tape.after(token), siblings: undefined }).role);
    }
    return roles.some(isSensitive) ? roles : undefined;
  }

  elementRole(frame: Frame, token: number): Role {
    const { tape } = this;
    const position = frame.position++;
    if (frame.token < 0) return frame.role;
    if (frame.columns && !tape.holdsOthers(token)) return frame.columns[position] ?? 'none';
    // A user and a password.
    if (frame.key === 'auth' && frame.end - frame.token === 3) return position === 1 ? 'password' : 'maybe';
    // A name followed by its value, as in a list of headers. A list of names has the same form, hence `likely`.
    const followsShortString =
      position > 0 && tape.type[token - 1] === Token.STRING && tape.end[token - 1] - tape.start[token - 1] < 50;
    if (frame.role === 'none' && !tape.holdsOthers(token) && followsShortString) {
      const before = this.rawAt(token - 1);
      const role = /^[\w .-]+$/.test(before) ? nameOf(before).role : 'none';
      if (isSensitive(role) && role !== 'memory') {
        const next = this.rawAt(token);
        const isSure =
          before[0] === '-' ? next[0] !== '-' : frame.end - frame.token === 3 && !/^[A-Za-z_.-]+$/.test(next);
        return isSure ? role : unsure(role);
      }
    }
    return frame.role;
  }
}
