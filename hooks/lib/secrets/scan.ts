/** Finds every stretch of a text that may be a secret, in time linear in its length. */
import { isSecretName } from "./names.ts";
import { TOKEN_FORMATS } from "./token-formats.ts";
import { isLiveJwt, isPlaceholder, isReference, looksRandom } from "./values.ts";

export interface Suspect {
  kind: string;
  start: number;
  end: number;
  /** Whether it looks like a working credential. Redaction does not need to know. */
  isReal: () => boolean;
}

/** A token starts a word, or follows an escape that ends in a letter: `\n`, `%3D` or a colour code. */
const WORD_START = /(?<![a-z\d])|(?<=\\[nrt]|%[a-f\d]{2}|\[[\d;]{1,12}m)/iy;

function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

function* prefixedTokens(text: string): Generator<Suspect> {
  for (const { kind, prefixes, rest } of TOKEN_FORMATS) {
    for (const prefix of prefixes) {
      for (let start = text.indexOf(prefix), end; start >= 0; start = text.indexOf(prefix, end)) {
        end = start + prefix.length;
        const body = matchAt(WORD_START, text, start) && matchAt(rest, text, end)?.[0];
        if (!body) continue;
        end += body.length;
        const isReal = (): boolean =>
          prefix === "eyJ" ? isLiveJwt(body) : !isPlaceholder(body) && !/^[a-z_-]+$|^[A-Z_]{17,}$/.test(body);
        yield { kind, start, end, isReal };
      }
    }
  }
}

/** A block that was cut off before its last line still counts. */
function* privateKeys(text: string): Generator<Suspect> {
  if (!text.includes("PRIVATE KEY")) return;
  const opening = /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g;
  const closing = /-----END [A-Z\d ]{0,40}-----|(?=-----BEGIN)|$/g;
  for (const { index: start, 0: header } of text.matchAll(opening)) {
    const bodyStart = start + header.length;
    const last = matchAt(closing, text, bodyStart)!;
    const body = text.slice(bodyStart, last.index);
    const length = last[0] ? body.length + last[0].length : /^[\w\s+/=\\:,-]*/.exec(body)![0].length;
    const firstLine = /[a-z\d+/]{40,80}/i.exec(body.slice(0, 300))?.[0];
    const isReal = (): boolean =>
      new Set(firstLine).size > 12 && !/\.{3}|…|EXAMPLE/.test(body.slice(0, length));
    if (firstLine || last[0]) yield { kind: "private key", start, end: bodyStart + length, isReal };
  }
}

interface Setting {
  kind: string;
  /** Text without which the pattern cannot match, so that it is seldom compiled. */
  needs: string;
  /** Its last group is the secret, and ends the match. */
  pattern: RegExp;
  /** The shortest value that may count as real. */
  shortest: number;
}

const SETTINGS: Setting[] = [
  {
    kind: "password in a URL",
    needs: "://",
    shortest: 8,
    pattern: /:\/\/[^\s:/"'`]{0,128}:(?!\d+[?#,])([^\s/"'`]{1,256})(?=@[\w[$%{<])/g,
  },
  { kind: "token in a URL", needs: "://", shortest: 20, pattern: /:\/\/([\w-]{20,256})(?=@\w)/g },
  {
    kind: "signed URL",
    needs: "://",
    shortest: Infinity,
    pattern: /[?&](?:key|sig|(?:x-\w{1,8}-)?signature)=([^\s&"'`]+)/gi,
  },
  {
    kind: "authorization header",
    needs: "",
    shortest: 20,
    pattern:
      /(?:authorization\\?["']?\]?[ \t]{0,4}[:=,][ \t]{0,4}\\?["'`]?(?:(?:bearer|basic|token|bot|apikey) |(?=[\w+/=.-]{16}))|\bbearer (?=[\w+/=.-]{0,40}\d))([\w+/=.~:-]+)/gi,
  },
  { kind: "cookie", needs: "ookie: ", shortest: Infinity, pattern: /\bcookie: ([\w.-]{1,80}=[^\n"']+)/gi },
  {
    kind: "password",
    needs: " -p",
    shortest: 8,
    pattern:
      /\b(?:(?:mysql|mariadb)\w{0,8}(?: [^\n|;&]{0,200}?)? -p|(?:sshpass|login|mongo\w{0,8})(?: [^\n|;&]{0,200}?)? -p ?)("[^"\n]+"|'[^'\n]+'|[^\s"'-]\S*)/g,
  },
  {
    kind: "password",
    needs: "redis-cli",
    shortest: 8,
    pattern: /\bredis-cli(?: [^\n|;&]{0,200}?)? -a ("[^"\n]+"|'[^'\n]+'|\S+)/g,
  },
  {
    kind: "password",
    needs: "curl",
    shortest: 8,
    pattern: /\bcurl\s(?:[^|;&]{0,400}?\s)?(?:-u ?|--user[ =])["']?[^\s:"']{0,128}:([^\s"']+)/g,
  },
  { kind: "password", needs: " '", shortest: 8, pattern: /\b(?:identified by|password) ('[^'\n]+')/gi },
];

function unquoted(value: string, start: number): { value: string; start: number; end: number } {
  const quote = /^\\?["'`]/.exec(value)?.[0] ?? "";
  const inner = value.slice(quote.length, quote && value.endsWith(quote) ? -quote.length : undefined);
  return { value: inner, start: start + quote.length, end: start + quote.length + inner.length };
}

function* knownSettings(text: string): Generator<Suspect> {
  for (const { kind, needs, pattern, shortest } of SETTINGS) {
    if (!text.includes(needs)) continue;
    for (const { index, 0: whole, 1: secret = "" } of text.matchAll(pattern)) {
      const { value, start, end } = unquoted(secret, index + whole.length - secret.length);
      if (!isReference(value)) yield { kind, start, end, isReal: () => isRealValue(value, shortest) };
    }
  }
}

function isRealValue(value: string, shortest: number): boolean {
  return value.startsWith("eyJ") && value.includes(".") ? isLiveJwt(value) : looksRandom(value, shortest);
}

/** `NAME=`, `"name": `, `name := `, `name: str = `, `["name"] = `, `:name => ` and `--name `. */
const LABEL =
  /(?<![\w-])(?:([\w-]{2,80})\\?["']?\]?(?:: ?&?(?:str|[sS]tring)| string)?[ \t]{0,40}(?::=|=>|=(?![=~])|:(?!:))[ \t]{0,40}|(--[\w-]{2,60}) +(?!-))/g;
const VALUE = /\\"[^"\n]*"|"[^"\n]*(?:(?<=\\)"[^"\n]*){0,16}"?|'[^'\n]*'?|`[^`\n]*`|[^\s"'`]+?(?=[&;]\w{1,40}=|\\n|[\s"'`]|$)/y;
const CODE =
  /^(?:(?:true|false|null|nil|none|undefined|await|new|async|function|typeof|self|this|str|string|bytes|number|bool|boolean|any|unknown|required|optional|yes|no|write|read|inherit|include|omit|same-origin)\W*$|[a-z_$][\w$]*(?:[([<]|(?:\??\.|::)[a-z_$][\w$]*(?:[.([!?,;)]|$))|[(&*!|>,;)}])/i;

function* namedValues(text: string): Generator<Suspect> {
  if (!text.includes("=") && !text.includes(":") && !text.includes("--")) return;
  for (let label, from = 0; (label = matchAt(LABEL, text, from));) {
    from = label.index + label[0].length;
    const name = label[1] ?? label[2]!;
    const written = isSecretName(name) && matchAt(VALUE, text, from)?.[0];
    if (!written) continue;
    const isBare = !/^\\?["'`]/.test(written);
    const trimmed = isBare ? written.replace(/[,;)}]{1,8}$/, "") : written;
    const { value, start, end } = unquoted(trimmed, from);
    from = end;
    // In `NAME=value` the value is text, unless it is plainly a switch or a call.
    const mayBeCode = isBare && !(/^[A-Z_\d]+=$/.test(label[0]) && /^[^(]*[^a-z(]/i.test(value));
    if (!value || isReference(value) || (mayBeCode && CODE.test(written))) continue;
    const shortest = /pass|pwd/i.test(name) ? 10 : 16;
    const isReal = (): boolean => !/^(?:[.~]?\/\w+[/.]|\w+:\/\/)/.test(value) && isRealValue(value, shortest);
    yield { kind: `value for ${name}`, start, end, isReal };
  }
}

/** In order of position. Suspects may overlap; of two that start together, the better named comes first. */
export function scan(text: string): Suspect[] {
  return [...privateKeys(text), ...prefixedTokens(text), ...knownSettings(text), ...namedValues(text)].sort(
    (a, b) => a.start - b.start,
  );
}
