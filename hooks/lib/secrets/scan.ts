/** Finds every stretch of a text that may be a secret, in time linear in its length. */
import { escapeRegex } from "../system/text.ts";
import { isSecretName, mayNameSecret } from "./names.ts";
import { PLACES } from "./places.ts";
import { TOKEN_FORMATS } from "./token-formats.ts";
import { isLiveJwt, isReference, looksIssued, looksRandom } from "./values.ts";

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

// In reverse order, a prefix comes before any shorter one that it begins with.
const PREFIXES = TOKEN_FORMATS.flatMap(({ prefixes }) => prefixes).sort();
const ANY_PREFIX = new RegExp(PREFIXES.reverse().map(escapeRegex).join("|"), "g");

function* prefixedTokens(text: string): Generator<Suspect> {
  // One pass for all the prefixes takes a sixth of the time that a search for each would.
  const found = new Set<string>();
  for (let hit, from = 0; (hit = matchAt(ANY_PREFIX, text, from)); from = hit.index + 1) found.add(hit[0]);
  const present = [...found].join(" ");
  for (const { kind, prefixes, rest } of TOKEN_FORMATS) {
    for (const prefix of prefixes.filter((each) => present.includes(each))) {
      for (let start = text.indexOf(prefix), end; start >= 0; start = text.indexOf(prefix, end)) {
        end = start + prefix.length;
        const body = matchAt(WORD_START, text, start) && matchAt(rest, text, end)?.[0];
        if (!body) continue;
        end += body.length;
        const isReal = (): boolean => (prefix === "eyJ" ? isLiveJwt(body) : looksIssued(body));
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

function unquoted(value: string, start: number): { value: string; start: number; end: number } {
  const quote = /^\\?["'`]/.exec(value)?.[0] ?? "";
  const inner = value.slice(quote.length, quote && value.endsWith(quote) ? -quote.length : undefined);
  return { value: inner, start: start + quote.length, end: start + quote.length + inner.length };
}

function* knownPlaces(text: string): Generator<Suspect> {
  const lowerCase = text.toLowerCase();
  for (const { kind, needs, pattern, shortest, loose } of PLACES) {
    if (!needs.some((part) => lowerCase.includes(part))) continue;
    for (const match of text.matchAll(pattern)) {
      const name = match.groups?.name;
      if (name && !isSecretName(name)) continue;
      const secret = match.at(-1)!;
      const { value, start, end } = unquoted(secret, match.index + match[0].length - secret.length);
      const isReal = (): boolean => isRealValue(value, shortest);
      if (loose ? isReal() : !isReference(value))
        yield { kind: name ? `${kind} for ${name}` : kind, start, end, isReal };
    }
  }
}

function isRealValue(value: string, shortest: number): boolean {
  return value.startsWith("eyJ") && value.includes(".") ? isLiveJwt(value) : looksRandom(value, shortest);
}

/** `NAME=`, `"name": `, `name := `, `name: str = `, `["name"] = `, `:name => `, `name = []byte(` and `--name `. */
const LABEL =
  /(?<![\w-])(?:([\w-]{2,80})\\?["']?\]?(?:: ?&?(?:str|[sS]tring)| string)?[ \t]{0,40}(?::=|=>|=(?![=~])|:(?!:))[ \t]{0,40}(?:(?:b|(?:String::from|Some|\[\]byte|SecretStr|Buffer\.from)\()(?=["']))?|(--[\w-]{2,60}) +(?!-))/g;
const VALUE =
  /\\"[^"\n]*"|"[^"\n]*(?:(?<=\\)"[^"\n]*){0,16}"?|'[^'\n]*'?|`[^`\n]*`|[^\s"'`]+?(?=[&;]\w{1,40}=|\\r\\n|\\n|[\s"'`]|$)/y;
const CODE =
  /^(?:(?:true|false|null|nil|none|undefined|await|new|async|function|typeof|self|this|str|string|bytes|number|bool|boolean|any|unknown|required|optional|yes|no|write|read|inherit|include|omit|same-origin)\W*$|[a-z_$][\w$]*(?:[([<]|(?:\??\.|::)[a-z_$][\w$]*(?:[.([!?,;)]|$))|[(&*!|>,;)}])/i;
/** The label ended a string, as in `log("password:", value)`. */
const CLOSING_QUOTE = /^["'`](?:, | \+ |\);?$)/;

function* namedValues(text: string): Generator<Suspect> {
  if (!mayNameSecret(text)) return;
  for (let label, from = 0; (label = matchAt(LABEL, text, from));) {
    from = label.index + label[0].length;
    const name = label[1] ?? label[2]!;
    const written = isSecretName(name) && matchAt(VALUE, text, from)?.[0];
    if (!written || CLOSING_QUOTE.test(written)) continue;
    const isBare = !/^\\?["'`]/.test(written);
    const trimmed = isBare ? written.replace(/[,;)}]{1,8}$/, "") : written;
    const { value, start, end } = unquoted(trimmed, from);
    // A quoted value may have labels of its own, as a connection string does.
    if (isBare) from = end;
    // In `NAME=value` the value is text, unless it is plainly a switch or a call.
    const mayBeCode = isBare && !(/^[A-Z_\d]+=$/.test(label[0]) && /^[^(]*[^a-z(]/i.test(value));
    if (!value || isReference(value) || (mayBeCode && CODE.test(written))) continue;
    const shortest = /pass|pwd/i.test(name) ? 10 : 16;
    const isReal = (): boolean => !(isBare && /[()[\]{},;]/.test(value)) && isRealValue(value, shortest);
    yield { kind: `value for ${name}`, start, end, isReal };
  }
}

/** In order of position. Suspects may overlap; of two that start together, the better named comes first. */
export function scan(text: string): Suspect[] {
  return [...privateKeys(text), ...prefixedTokens(text), ...knownPlaces(text), ...namedValues(text)].sort(
    (a, b) => a.start - b.start,
  );
}
