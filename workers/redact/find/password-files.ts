// Lines of password files, which no word announces.

import { credential, type Hit, hitAt, RANK } from '../hit.ts';
import { eachMatch } from '../text.ts';
import { findAt } from './position-row.ts';
import { PGPASS } from './positions.ts';

const HASH = credential('password-hash', 'Password hash', RANK.shape);
/** bcrypt, Argon2 and crypt; Django; Postgres; LDAP; MySQL; a dump of NTLM hashes; SCRAM. */
const PASSWORD_HASH =
  /\$(?:2[abxy]\$\d\d|argon2(?:id?|d)|[156y]|apr1|scrypt|pbkdf2[\w-]*)\$[\w./+=,$-]{20,200}|\bpbkdf2_sha\d+\$[\w./+=$]{20,200}|\bmd5[\da-f]{32}\b|\{(?:S?SHA\d*|MD5)\}[\w+/=]{20,200}|\*[\dA-F]{40}\b|(?<=:\d{3,6}:)[\da-f]{32}:[\da-f]{32}(?=:::)|SCRAM-SHA-256\$[\w+/=:$]{40,200}/g;

export function findPasswordFiles(text: string, hasColon: boolean, hits: Hit[]): void {
  if (hasColon && /:(?:\d{4,5}|\*):/.test(text)) findAt(PGPASS, text, hits);
  // Far cheaper than the whole pattern.
  if (!/\$[\w-]{1,14}\$|md5\w|SHA\d*[}$]|MD5\}|\*[\dA-F]{8}|:::|pbkdf2_/.test(text)) return;
  eachMatch(PASSWORD_HASH, text, ({ index, 0: found }) => hits.push(hitAt(text, index, index + found.length, HASH)));
}
