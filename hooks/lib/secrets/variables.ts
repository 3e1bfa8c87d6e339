import { isSecretName, mentionsSecret } from "./names.ts";
import { randomWords } from "./random-words.ts";
import { scan } from "./scan.ts";
import { looksRandom } from "./values.ts";

const SWITCH = /^(?:true|false|yes|no|on|off|0|1)?$/i;
const PLAIN_SETTING = /^(?:\d+[a-z]{0,7}|(?:https?:\/\/|[.~]{0,2}\/)[\w.:/-]*)$/;
const DESCRIBES =
  /AUTHOR(?!I)|_(?:NAME|USER|USERNAME|PROVIDER|TYPE|MODE|METHOD|ALGORITHM|HEADER|HOST|DOMAIN|REALM|REGION|PREFIX|FILE|PATH|DIR)$/i;
/** A wallet's recovery phrase: 12 to 24 words of three to eight letters. */
const RECOVERY_PHRASE = /^[a-z]{3,8}(?: [a-z]{3,8}){11}(?:(?: [a-z]{3,8}){3}){0,4}$/;
/** In other text, these names and forms are too often something else. */
const PASSWORD_NAME = /^PASS$|PASSCODE$|_PSW$/i;
const HOLDS_PASSWORD = /;\s*pwd=[^;]|^\w+:\S+@(?:tcp|unix)\(|^[\w+]+:\/\/[^\s:/]*:(?!\d+\/)\S+@/i;
const IDENTIFIES = /PUBLIC|PUBLISHABLE|(?:^|_)(?:ID|SHA|COMMIT|HASH|VERSION|REVISION)$/i;

/** Whether a variable is, or holds, a secret. In doubt it is: a weak password is still a password. */
export function isSecretVariable(name: string, value: string): boolean {
  if (SWITCH.test(value)) return false;
  if (isSecretName(name) || RECOVERY_PHRASE.test(value) || scan(value).length > 0) return true;
  if (PASSWORD_NAME.test(name) || HOLDS_PASSWORD.test(value)) return true;
  if (mentionsSecret(name) && !DESCRIBES.test(name) && !PLAIN_SETTING.test(value)) return true;
  if (IDENTIFIES.test(name)) return false;
  const isRandomPart = (part: string): boolean => looksRandom(part, 20);
  return value.split(/[\s/:.,]/).some(isRandomPart) || randomWords(value).length > 0;
}
