/** Whether the name of a variable, field, header or flag says that its value is secret. */

const STEMS = `secret token pass pw key cred auth salt cookie signature dsn webhook _pat pepper mnemonic
  seed_phrase seedphrase recovery_phrase recoveryphrase wallet_seed otp_seed`.split(/\s+/);
const QUALIFIERS =
  /(?:_(?:\d+|v\d|prod|production|live|staging|dev|test|base|base64|b64|hex|value|old|new))+$/;
const SECRET_ENDING =
  /(?:secret|token|passw(?:or)?d|(?:pass|seed|recovery|secret|mnemonic)_?phrase|mnemonic|(?:wallet|otp)_seed|_pepper|credentials?|_pwd|_pw|_pat|[a-z]_pass|_auth|_salt|_dsn|_webhook(?:_url)?|(?:api|app|secret|private|priv|access|account|auth|signing|encryption|master|license|subscription|service|role|session|client|admin|deploy)_?key(?:_data)?)$/;
const NOT_SECRET =
  /_(?:public|publishable|anon|site)_|^_(?:old_?)?pwd$|_(?:page|next|continuation|cancel|cancellation|unexpected|eos|bos|pad|design)_token$|^_(?:is|has|use|show|with|allow|include|require|persist)_/;
const LOOKUP_KEY = /(?:PRIMARY|FOREIGN|SORT|PARTITION|CACHE|STORAGE|QUERY|IDEMPOTENCY|GPG)_KEY$/;

/** `apiKey`, `X-Api-Key` and `API_KEY` all end in `_api_key`. */
function snakeCase(name: string): string {
  return `_${name.replace(/([a-z\d])([A-Z])/g, "$1_$2")}`.toLowerCase().replace(/[^a-z\d]+/g, "_");
}

/** A quick test that every secret's name passes, and so does any text that holds one. */
export function mayNameSecret(text: string): boolean {
  const lowerCase = text.toLowerCase();
  return STEMS.some((stem) => lowerCase.includes(stem));
}

/** The name has to do with secrets, as `TOKEN_URL` and `API_TOKEN` both do. */
export function mentionsSecret(name: string): boolean {
  return mayNameSecret(name) && !NOT_SECRET.test(snakeCase(name));
}

/** The name is that of the secret itself: `API_TOKEN`, but not `TOKEN_URL` or `max_tokens`. */
export function isSecretName(name: string): boolean {
  if (!mentionsSecret(name)) return false;
  if (name.endsWith("_KEY")) return !LOOKUP_KEY.test(name);
  return SECRET_ENDING.test(snakeCase(name).replace(QUALIFIERS, ""));
}
