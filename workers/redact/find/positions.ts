// The places that hold a credential whatever it is called: one row each. `position-row.ts` says how to write one.

import { credential, doubtful, RANK } from '../hit.ts';
import { COOKIE, PERSONAL, URL_TOKEN } from '../judge/labelled.ts';
import { isTechnical } from '../judge/technical.ts';
import { hasDigitsForLetters, isRandom, looksChosen, looksMadeUp, looksStrong, standsOut } from '../judge/values.ts';
import { STOP_WORDS } from '../judge/words.ts';
import { IN_URL, type Position, row } from './position-row.ts';

const IN_COMMAND = credential('password', 'Credential passed to a command');
const IN_CODE = credential('password', 'Credential in a statement, call or protocol line');
const IN_HEADER = credential('token', 'Follows an authorization scheme');
const IN_LOGIN = credential('password', 'Follows a user name in a login', RANK.context);
const DOUBT_IN_CALL = doubtful('Random-looking value where a command or call takes a key');
const CHOSEN = doubtful('An argument spelled like a password');

// How much a value must look like a credential: the surer the place, the less.
const any = (value: string) => value[0] !== '-' && !STOP_WORDS.has(value);
const madeUp = (value: string) => looksMadeUp(value) && !isTechnical(value);
const disguised = (value: string) => hasDigitsForLetters(value) && looksStrong(value);
const long = (value: string) => isRandom(value) || (value.length >= 10 && madeUp(value));

export const PGPASS = row(
  'pgpass',
  IN_CODE,
  any,
  /(?:^|\s|["'])[\w.*-]{1,99}:(?:\d{4,5}|\*):[\w*-]{1,60}:[\w.*-]{1,60}:([^\s"']{4,100})/,
);

export const POSITIONS: Position[] = [
  // In URLs: user info, signed queries, webhooks and one-time links.
  row(
    '://',
    IN_URL,
    (value) => !/^\d+[/?]/.test(value),
    /:\/\/(?!user(?:name)?:pass(?:word)?@host)[^\s:/"'<>]{0,100}:([^\s"<>/]{1,200}|[^\s"<>@]{1,100})(?=@[\w[%${<.-])/y,
  ),
  row('://', URL_TOKEN, long, /:\/\/([\w.~%-]{16,200})(?=:?@|:x-oauth-basic@)/y),
  row(
    '://,sig=,signature=,code=,appid,ticket=,sid=,sess',
    URL_TOKEN,
    long,
    /[?&;#](?:sig|[\w-]{0,12}signature|hmac|code|ticket|sid|sessionid|jwt|appid|key|rlkey|otp|invite|magic|reset|private|se?ss|a?k|tk)=([\w%.~+/=-]{10,2000})/i,
  ),
  row(
    'hook,/trigger',
    URL_TOKEN,
    long,
    /(?:hooks\.slack\.com\/\w+\/(?:[A-Z\d]{6,14}\/){1,2}(?:\d+\/)?|discord(?:app)?\.com\/api\/(?:v\d+\/)?webhooks\/\d+\/|hooks\.zapier\.com\/hooks\/catch\/|\/IncomingWebhook\/|\/with\/key\/)([\w/-]{8,300})/,
  ),
  row(
    'hook,reset,verif,invit,magic,confirm,activat,/token,/key,/secret,ping,unsub,/private,/t/,/api/',
    URL_TOKEN,
    isRandom,
    /:\/\/(?:(?:hooks?|hc-ping|webhook)\.(?!slack)[\w.-]{1,60}\/(?:[\w-]{1,15}\/){0,4}|[^\s"'?]{1,120}?\/(?:[a-z_-]{0,12}hooks?|[a-z-]{0,12}(?:reset|verify|invite|magic|confirm|activate)[a-z-]{0,12}|token|key|secret|unsubscribe)\/(?:[\w-]{1,15}\/){0,2}|[^\s"'?]{1,160}?\/(?:private[-/]|api\/(?=\w{32})|t\/(?=\w\w-)))([\w-]{16,200})/i,
  ),
  row(
    'infura,alchemy,quiknode',
    URL_TOKEN,
    isRandom,
    /(?:infura\.io\/(?:ws\/)?v3|alchemy(?:api)?\.\w+\/v2|quiknode\.pro)\/([\w-]{16,64})/,
  ),
  row('hook', URL_TOKEN, isRandom, /hook\w{0,10}["':= ]{1,6}https?:\/\/[^\s"'?]{1,200}\/([\w-]{16,200})/i),
  row('rtmp', URL_TOKEN, madeUp, /\brtmps?:\/\/[^\s"']{1,200}\/([\w-]{12,200})/),
  // Wi-Fi and IRC.
  row('wifi,ssid', IN_LOGIN, madeUp, /(?:wifi|ssid)\b[^\n.]{1,40}?(?: \/|, key:?) ([^\s"']{8,63})(?<![.,])/iy),
  row(
    'wifi,wlan,jap=',
    IN_CODE,
    any,
    /(?:(?:wifi|wlan)\w{0,9}\.(?:begin|connect|softAP|addAP|join)\(|JAP=)WORD, ?STR/iy,
  ),
  row('wifi:', IN_CODE, any, /\bWIFI:[^\n]{0,120}?\bP:((?:[^;\\\n]|\\.){1,99})/),
  row('identify', IN_CODE, any, /\b(?:NickServ|nickserv|ns) :?(?:IDENTIFY|identify) (?:\S{1,40} )?ARG/),
  row('key content', IN_CODE, any, /\bKey Content +: ([^\r\n]{1,99})/),
  // Cookies outside a cookie header.
  row(
    'sid,sess,remember',
    COOKIE,
    (value) => value.length >= 16 && looksMadeUp(value),
    /(?:; |^|\n)(?:[\w.-]{0,40}(?:\.sid|SID|sessionid|[._-]sess(?:ion)?)|sid|session|remember\w{0,60})=([^\s;,"']{1,4000})/,
  ),
  row('curl', COOKIE, long, /\bcurl\bGAP -b ["']?[\w.-]{1,60}=([^\s;"']{1,4000})/),
  // After a well-known user in a call, and after a flag for a token or key.
  row('root,admin,postgres', IN_CODE, madeUp, /\((?:WORD, ?){0,2}["'](?:root|admin|postgres)["'], ?STR/),
  row(
    ' -t , -k ',
    DOUBT_IN_CALL,
    (value) => isRandom(value) && value.length !== 40,
    / -[tk] ([\da-f-]{32,64})(?![\w:/.])/,
  ),
  // Connection strings that are no URLs: Go's MySQL driver, and Oracle.
  row('tcp,unix', IN_URL, any, /(?<![\w:/.-])[\w.-]{1,40}:([^\s"']{1,100})(?=@(?:tcp|unix)\()/),
  row(
    'jdbc,sqlplus,expdp,impdp,rman',
    IN_URL,
    any,
    /(?:jdbc:oracle:\w+:|\b(?:sqlplus|expdp|impdp|rman target) (?:-\w+ )?)\w{1,40}\/("[^"\n]{1,99}"|[^\s"']{1,100}(?=@)|[^\s"'@]{1,100})/,
  ),

  // Authorization schemes.
  row(
    'bearer',
    IN_HEADER,
    (value) => looksMadeUp(value) && !value.includes('://'),
    /\bbearer[ +:]{1,3}([\w.~+/|:$!=-]{8,8000})(?<![.:])/i,
  ),
  row('basic', IN_HEADER, (value) => isRandom(value) || value.endsWith('='), /\bBasic ([A-Za-z\d+/]{8,2000}={0,2})/),
  row(
    'signature=,response=',
    IN_HEADER,
    isRandom,
    /(?:, ?Signature|oauth_signature|, ?response)="?([\w+/%=-]{16,800})/,
  ),
  // An exporter's headers are there to authorize it, whatever the vendor calls them.
  row('otlp', IN_HEADER, isRandom, /(?<!id)=(?=[\w+/-]{16})(?<=OTLP\w{0,9}_HEADERS\W{1,4}\S{1,400})([\w+/-]{16,400})/i),

  // Flags and arguments of known commands.
  row('mysql,maria', IN_COMMAND, any, /\b(?:mysql|mariadb)\w*\bGAP -pARG/),
  row(
    'sshpass,login,mongo,create-for,unlock-keychain',
    IN_COMMAND,
    any,
    /\b(?:sshpass|(?:docker|podman|az|oc|cf|registry|skopeo|buildah|nerdctl|crane|oras) login|mongo(?:sh|dump|restore|export|import)?(?= -| \w+[:/.])|unlock-keychain)\b(?:(?! ssh | scp )[^\n|;]){0,240}? -p ?ARG/,
  ),
  row(
    'sqlcmd,bcp ,ipmitool,mosquitto,isql,unzip,zip -',
    IN_COMMAND,
    any,
    /\b(?:sqlcmd|bcp|ipmitool|mosquitto_\w+|isql|unzip|zip)\bGAP -P ?ARG/,
  ),
  row(' -p', IN_COMMAND, madeUp, /\b(?:7za?|rar|unrar)\bGAP -pARG/),
  row('redis-cli,valkey', IN_COMMAND, any, /\b(?:redis|valkey)-cli\bGAP (?:-a|auth|AUTH) ARG/),
  row('ldap,-password', IN_COMMAND, any, /\b(?:ldap[a-z]+|add-(?:generic|internet)-password)\bGAP -w ?ARG/),
  row('snmp', IN_COMMAND, any, /(?: -[cAX](?<=\bsnmp[a-z]+\bGAP...)|\bsnmp-server community) ARG/),
  row('openssl', IN_COMMAND, any, /\bopenssl\bGAP (?:-[kK] |-hmac |passwd (?:-\w+ ){0,3}|-pass\w* pass:)ARG/),
  row(
    'htpasswd,_passwd',
    IN_COMMAND,
    any,
    /\b(?:htpasswd|mosquitto_passwd) (?:-\w+ ){0,3}?-\w*b\w* (?:-\w+ ){0,3}(?:\S{1,99} ){1,2}ARG/,
  ),
  row(
    'rabbitmqctl,net user,wpa',
    IN_COMMAND,
    any,
    /\b(?:rabbitmqctl (?:add_user|change_password)|net user|wpa_passphrase) WORD (?!\/)ARG/,
  ),
  row('net use', IN_COMMAND, any, /\bnet use\bGAP\/user:\S{1,99} (?!\/)ARG/i),
  row(
    ' -u,-user',
    IN_COMMAND,
    (value) => !/^[\dA-F]{2}|^\w{1,2}$/.test(value),
    /(?: -U|--user)[ =]?["']?[\w./\\@-]{1,60}%ARG/,
  ),
  row('lftp', IN_COMMAND, any, /\blftp\bGAP-u [^\s,]{1,60},ARG/),
  row(
    'curl,http ,https ,httpie,-user,-auth, -u ',
    IN_COMMAND,
    (value) => !/^\d{1,5}$|^\/\/|^\$/.test(value),
    /(?:\b(?:curl|https?|httpie)\bGAP -[uUaE]|--(?:proxy-)?(?:user|auth|creds)|\n\s{0,9}-u)[ =]?["']?[^\s:"']{0,100}:([^\s"']{1,200})/,
  ),
  row(
    'curl',
    IN_COMMAND,
    any,
    /\bcurl\bGAP (?:-u|--user)[ =]?(["'])(?:(?!\1)[^\s:]){0,100}:((?:(?!\1).){1,200})(?=\1)/,
  ),
  row(
    'curl',
    IN_COMMAND,
    long,
    /\bcurl\bGAP (?:-u|--user) ?["']?([^\s:"']{12,200})(?=:(?:[xX]|api_token)?(?:[\s"']|$))/,
  ),
  // Piped, or typed by a script.
  row(
    'chpasswd',
    IN_COMMAND,
    any,
    /\becho (?:-\w )?["']?[\w.-]{1,40}:([^\s"']{1,200})(?=["']? ?\| ?(?:sudo )?chpasswd)/,
  ),
  row(
    'echo ,printf ',
    IN_COMMAND,
    any,
    /\b(?:echo|printf) (?:-\w |["']%s["'] )?ARG(?= ?\|[^\n|]{0,120}(?:sudo -S|-stdin|--with-token|secrets? (?:create|set|put|versions)|kinit|passwd|passphrase|cryptsetup)| ?>>? ?\S{0,99}(?:token|pass|passw\w+|secret|[._]key)(?:\.txt)?(?!\S))/,
  ),
  row(
    'sudo -s,passwd,kinit,-stdin,crypt',
    IN_COMMAND,
    any,
    /(?:sudo -S|passwd|kinit|cryptsetup|--password-stdin)GAP<<< ?ARG/,
  ),
  row('send', IN_COMMAND, any, /assword[^\n]{0,20}\s{1,9}(?:\w+\.)?send(?:line)?[ (](?:-- )?["']([^"'\\\n]{1,200})/),
  // A router's settings, a Redis ACL, a cookie jar and a PuTTY key.
  row(
    'secret 0,password 0,key 0,key-string,ascii 0',
    IN_CODE,
    any,
    /\b(?:secret|password|key|key-string|psk ascii) (?:[05789]|\d md5) (?=\S{6,200}(?:$|[\r\n]))ARG/,
  ),
  row('user ', IN_CODE, madeUp, /\b(?:user|SETUSER) \S{1,60} [^\n>]{0,60}>(\S{6,200})/),
  row('true,false', COOKIE, madeUp, /\t(?:TRUE|FALSE)\t\d{1,12}\t\S{1,80}\t(\S{8,4000})/),
  row('-lines', IN_CODE, any, /Private-Lines: \d+\r?\n((?:[\w+/=]{1,80}\r?\n){0,99}[\w+/=]{1,80})(?=\r?\n|$)/),
  // Put into a secret store.
  row('securestring', IN_COMMAND, any, /ConvertTo-SecureString (?:-String |-AsPlainText |-Force ){0,3}ARG/i),
  row(
    'secret,kv put',
    IN_COMMAND,
    madeUp,
    /\b(?:secrets? (?:set|put|create)|kv put)\bGAP (?:(?:--body|-b|--value|--data)[ =]|\w{1,60}=)ARG/,
  ),
  row('securestring', IN_COMMAND, any, /--value[ =]ARG(?=GAPSecureString)|SecureStringGAP--value[ =]ARG/),
  // `-p` of an unknown command, which as often means a port or a path.
  row(
    ' -p',
    IN_COMMAND,
    (value) => madeUp(value) && (looksChosen(value) || !/^[\d:./]+(?:tcp|udp)?$|^(?![a-z]+$)[a-z\d_/.-]+$/.test(value)),
    / (?:-[uU]|--user(?:name)?) ?\S{1,60}GAP -[pP] ?ARG/,
  ),
  row(
    ' -p,/p:,keygen',
    IN_COMMAND,
    (value) => !/[/.]/.test(value) && standsOut(value),
    /(?<!\b(?:mkdir|cp|ps|log|cargo|tsc|compose|claude|show|diff))(?: -[pPN] | -p(?=[A-Z]|\S*\d)| \/p:(?!\w+=))ARG/,
  ),
  // Other commands, calls and settings.
  row('mc alias,mc config', IN_COMMAND, any, /\bmc (?:alias set|config host add) \S{1,60} \S{1,200} WORD ARG/),
  row('isakmp,-server,radius', IN_CODE, madeUp, /(?:isakmp|-server|radius)\bGAP ?key ARG/),
  row(
    'btoa,encode,buffer,echo ',
    IN_CODE,
    madeUp,
    /(?:btoa|b64encode|Buffer\.from|encodeToString)\(b?["'][\w.@-]{1,60}:([^\s"']{6,100})|\becho (?:-n )?["']?[\w.@-]{1,60}:([^\s"']{6,100})(?=["']? ?\| ?base64)/,
  ),
  row('net use', IN_COMMAND, madeUp, /\bnet use \S{1,9} \S{1,200} (?!\/)ARG/i),
  row('auth', IN_CODE, madeUp, /(?:\.auth\(WORD, ?|PlainAuth\(WORD, ?WORD, ?)STR/),
  row('bundle_', IN_LOGIN, madeUp, /\bBUNDLE_\w{1,60}__\w{2,9}[=: "]{1,3}([\w-]{1,99}:[\w-]{4,200})/),
  row(
    'config ',
    IN_LOGIN,
    (value) => /\d/.test(value),
    /config (?:(?:set|--\w+) ){0,3}[\w:/-]{1,60}\.[\w./-]{2,99} ([\w-]{1,99}:(?!\d+\b)[\w!#*-]{6,200})(?!\S)/y,
  ),
  row('reg add', IN_COMMAND, any, /\/v \w{0,30}Password\bGAP\/d ARG/),
  row('add-mask', IN_COMMAND, any, /::add-mask::ARG/),
  row(
    '-signature',
    IN_HEADER,
    isRandom,
    /\bX-[\w-]{1,30}-Signature[\w-]{0,9}["']?: ?["']?(?:\w{2,6}=)?([\w+/=-]{20,400})/i,
  ),
  row(
    'root:,admin:,user:,root/,admin/',
    IN_LOGIN,
    looksStrong,
    /(?:^|[\s"'`(\\])(?:root|admin(?:istrator)?|\w{1,20}user)[:/]([^\s"'`:@/.]{8,60})(?=$|[.,]\s|[\s"'`])/,
  ),
  row('login', IN_COMMAND, isRandom, /\blogin(?: (?:--?[\w-]+ ){0,2}|\(["'])([\w.-]{16,300})/),

  // SQL, and the lines of Redis, SMTP, FTP and IMAP.
  row(
    'identified',
    IN_CODE,
    any,
    /\b(?:user|role|to)\bGAP\sidentified (?:with \w+ )?(?:by|as) (?:password )?(?=["']|\S+;|\S*\d)ARG/i,
  ),
  row('identified', IN_CODE, any, /\bIDENTIFIED (?:WITH \w+ )?(?:BY|AS) (?:PASSWORD )?ARG/),
  row('auth', IN_CODE, (value) => madeUp(value) || isRandom(value), /\bAUTH"? (?:PLAIN |LOGIN |"?[a-z]{1,30}"? )?ARG/),
  row('pass ', IN_CODE, any, /\bUSER \S{1,60}\r?\n(?:.{0,100}\n){0,2}?.{0,30}?\bPASS ARG/),
  row(' login ', IN_CODE, madeUp, /\w LOGIN WORD ARG/),
  // Calls that log in, connect, sign or decrypt.
  row(
    'auth,login,cred,signin,sign_in',
    IN_CODE,
    any,
    /(?:(?:auth|creds|credentials) ?[=:] ?[([]|(?:(?<!Plain)Auth|[bB]asic_?[aA]uth\w{0,14}|[lL]og[iI]n|[sS]ign_?[iI]n\w{0,20}|[aA]uthenticate|Credentials?|Authentication(?:Token)?|auth\.basic|AuthTokens\.basic) ?\()\s{0,20}WORD,\s{0,20}STR/,
  ),
  row(
    'connect,mysqli,pdo',
    IN_CODE,
    (value) => value.length >= 6 && !isTechnical(value) && !value.includes(' '),
    /(?:[cC]onnect(?:ion)?|mysqli|PDO(?:->__construct)?)\(\s{0,20}WORD,\s{0,20}WORD,\s{0,20}STR/,
  ),
  row(
    'jwt,hmac,fernet,hashpw,crypt,cookiep',
    IN_CODE,
    madeUp,
    /\b(?:jwt\.(?:sign|verify|encode|decode)\((?:\{[^{}]{0,200}\}|WORD), ?|createHmac\(WORD, ?|hmac\.new\(|Fernet\(|hashpw\(|cookieParser\(|bcrypt\.\w+\(|\w{0,12}(?:(?:en|de)crypt|CRYPT|hmac)\((?:WORD, ?){1,2})b?STR/,
  ),
  row('crypt,password', IN_CODE, any, /(?:\bcrypt|\bPASSWORD|password ?= ?(?:md5|sha\d?))\(STR/),
  row(
    'protect,unlock,decrypt,authenticate',
    IN_CODE,
    (value) => madeUp(value) && value.length < 30,
    /(?:protect|unlock|decrypt|authenticate)[( ]STR(?!,)/iy,
  ),
  row('tochara', IN_CODE, madeUp, /STR(?=\.toCharArray)/),
  row('pfx,jks,.p12', IN_CODE, madeUp, /\.(?:pfx|p12|jks)["']\)?, ?STR/),
  row('pragma', IN_CODE, any, /PRAGMA (?:re)?key ?= ?STR/),
  // One-time codes and phone numbers, told by the words around them.
  row(
    'code,comb,to sign,to log,to verify',
    IN_LOGIN,
    any,
    /(?:[Yy]our (?!order|zip|post|promo|error|book|track|conf|ref)(?:\w+ )?code|combination|combo)(?: is|:) (\d[\d-]{3,9})\b|\b(\d{6})(?= to (?:sign ?in|log ?in|verify)| is your (?:\w+ ){0,3}code)/,
  ),
  row(
    'call ,text ,reach ,whatsapp ',
    PERSONAL.phone,
    any,
    /\b(?:call|text|reach|whatsapp)(?: me| us| her| him| them)?(?: back)?(?: at| on|:)? ([2-9]\d\d[ -]?\d{3}[ -]?\d{4}|0\d(?:[ -]?\d){8,10})\b(?![.-]\d)/iy,
  ),
  // Any flag, and any later argument: the cue `. .` stands for a comma, a space and a quote.
  row(' -, /', CHOSEN, disguised, / (?:--?|\/)\w{1,20}[ =:]["']?([A-Za-z][\w.!#*-]{7,30})(?=[\s"']|$)/y),
  row('. .', CHOSEN, disguised, /, ["']([A-Za-z][\w.!#*-]{7,30})(?=["'])/y),
  // .netrc and .pgpass.
  row('machine ', IN_CODE, any, /\bmachine \S{1,99}\s{1,9}login \S{1,99}\s{1,9}password ARG/),
  PGPASS,

  // A user and a password in a sentence.
  row(
    'login,log in,logon,log on,logged in,sign in,cred,account,user',
    IN_LOGIN,
    madeUp,
    /\b(?:log ?[io]n|logged in|sign in|cred(?:ential)?s?|account|user(?:name)? ?\/ ?pass\w*)\b[^\n]{0,50}?[ `'"(][\w.@+-]{2,60}[`'"]?(?: \/ |:|\/(?=\S*[!#$%*A-Z])| and | with )[`'"]?([^\s`'"/]{7,60})(?<![.,)*])(?=[.,)]?(?:[\s`'"]|$))/iy,
  ),
];
