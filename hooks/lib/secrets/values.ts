/** Tells a real secret from code, a placeholder or a published example. */

const REFERENCE =
  /^(?:\$[{(]|\$[A-Z_][A-Z_\d]*\b|\$[a-z_]+$|\$env:|\$\d$|[{<[]|%[\w(]+[%)]|%s$|#\{|op:\/\/|ENC\[|\*+$|\.{3}|…)/;
const PLACEHOLDER =
  /example|sample|placeholder|dummy|fake|mock|your|change.?(?:me|this)|replace|redacted|insecure|not.?a?.?real|x{5}|\*{3}|\.{3}|…|1234|abcd|abc123|a1b2c3|deadbeef|qwerty|(.)\1{5}/i;
/** Parts of values that are printed in providers' manuals, or that local emulators ship with. */
const PUBLISHED =
  /4eC39HqLyjWD|16C7e42F292c|550e8400-e29b|123e4567-e89b|Eby8vdM02xNO|C2y6yDjf5\/R\+|2YotnFZFEjr1|tGzv3JOkF0XG|czZCaGRSa3F0/;
const PUBLIC_VALUE =
  /^(?:pk[_.]|phc_|sb_publishable_|ssh-|ecdsa-|age1|sha\d+[-:]|\$2[aby]\$|\$argon2|pbkdf2|0x[a-f\d]{40}$)/i;
/** Paths, URLs, regular expressions, calls, plain names, and short parts such as those of a CSS class. */
const SYNTAX =
  /^[.~]?\/\w+[/.]|^\w+:\/\/|\/[\w-]+\.[a-z]{2,4}$|^\/?\^[[(]|\\(?!u00[23])[a-z]|^\w+\(.*\)$|^[a-z_]+$|^[A-Z_]+$|^(?:[a-z\d]{0,7}[-_/:.])+[a-z\d]{0,7}$/;
const LOOKALIKES: Record<string, string> = { 0: "o", 1: "i", 3: "e", 4: "a", "@": "a", $: "s" };
const WORD = /[A-Z][a-z]{2,}|[a-z]{3,}|[A-Z]{4,}/g;
const UNPRONOUNCEABLE = /^[^aeiouy]+$|[^aeiouy]{5}/i;
/** The start of a value is enough to judge it. */
const SAMPLE_LENGTH = 256;

/** The value stands for a secret kept elsewhere: `$TOKEN`, `{{ secrets.KEY }}`, `<password>`. */
export function isReference(value: string): boolean {
  return REFERENCE.test(value);
}

export function isPlaceholder(value: string): boolean {
  const sample = value.slice(0, SAMPLE_LENGTH);
  return isReference(sample) || PLACEHOLDER.test(sample) || PUBLISHED.test(sample);
}

/** What follows a provider's prefix was issued by it, not typed by a person. */
export function looksIssued(body: string): boolean {
  const sample = body.slice(0, SAMPLE_LENGTH);
  return (
    !isPlaceholder(sample) && /[a-z\d]{12}/i.test(sample) && !/^[a-z_-]+$|^[A-Z_]{17,}$|test/.test(sample)
  );
}

function isMostlyWords(text: string): boolean {
  const inWords = (text.match(WORD) ?? []).filter((word) => !UNPRONOUNCEABLE.test(word)).join("").length;
  return inWords >= text.replace(/[^a-z]/gi, "").length * 0.7;
}

/** The words that a value may stand for: in Base64, or spelt as people do to satisfy password rules. */
function plainReading(value: string): string {
  const decoded = /^[\w+/]+=*$/.test(value) ? Buffer.from(value, "base64").toString() : "";
  if (/^[ -~]{8,}\n?$/.test(decoded)) return decoded;
  return value.length < (/[!@#$&]/.test(value) ? 20 : 16)
    ? value.replace(/[0134@$]/g, (sign) => LOOKALIKES[sign]!)
    : value;
}

/** Made by a generator, where a person would have used words. */
export function looksRandom(value: string, shortest: number): boolean {
  const sample = value.slice(0, SAMPLE_LENGTH);
  if (sample.length < shortest || /[^!-~]/.test(sample) || PUBLIC_VALUE.test(sample) || SYNTAX.test(sample))
    return false;
  if (isPlaceholder(sample) || new Set(sample).size < Math.min(8, sample.length / 2)) return false;
  if (/^[a-f\d-]+$/i.test(sample)) return /\d/.test(sample) && /[a-f].*[a-f]/i.test(sample);
  const reading = plainReading(sample);
  return (
    !isMostlyWords(sample) &&
    !isMostlyWords(reading) &&
    !/pass|secret|test/i.test(reading) &&
    !/[Kk]ey|[Tt]oken/.test(reading)
  );
}

/** A password that a person chose to keep others out, such as `Maple-Harbor-22`, but not `devpass1` or `P@ssw0rd!`. */
export function looksChosen(value: string): boolean {
  if (!/^(?=.*[a-z])(?=.*[A-Z])(?=.*\d)\S{8,64}$/.test(value) || isPlaceholder(value)) return false;
  return !/pass|secret|test|dev|local|admin|root|demo/i.test(value + plainReading(value));
}

/** A token that grants something: signed, unexpired, and neither a demo nor meant for browsers. */
export function isLiveJwt(token: string): boolean {
  const [, payload = "", signature = ""] = token.split(".");
  const claims = Buffer.from(payload, "base64url").toString();
  const expires = Number(/"exp":\s*(\d+)/.exec(claims)?.[1] ?? Infinity) * 1000;
  const isDemo = /John Doe|1234567890|supabase-demo|"role":\s*"anon"/.test(claims);
  return !isDemo && expires > Date.now() && looksRandom(signature, 20);
}
