/** Which files hold secrets: most by their name, some only when their text says so. */
import { isFolder, readSmallText } from "../system/files.ts";
import { toPosix } from "../system/paths.ts";
import { names } from "../shell/words.ts";
import { scan } from "./scan.ts";
import { isPlaceholder } from "./values.ts";

/** Most of a settings file is harmless; of the other kinds, every line counts. */
export type SecretFileKind = "environment file" | "private key" | "credential store" | "settings file";

type TextTest = (text: string) => boolean;

interface SecretFile {
  kind: SecretFileKind;
  /** `path` is tried only if the name holds one of these, since compiling it is the slowest part of a check. */
  needs: string[];
  /** Tried on the end of the lower-case path, from the start of a name. */
  path: RegExp;
  /** Files of this name are often harmless, so this has to be in the text. */
  holding?: TextTest;
}

const ENCRYPTED_OR_REFERRING = /^(?:kind: (?:Sealed|External)Secret|sops:|\$ANSIBLE_VAULT)/m;

const aKey = (text: string): boolean => /PRIVATE KEY|^[\w+/=-]{32,512}\s*$/.test(text);
const oneWord = (text: string): boolean => /^\S{8,}\s*$/.test(text) && !isPlaceholder(text.trim());
const anySecret = (text: string): boolean => scan(text).length > 0;
const aRealCredential = (text: string): boolean => scan(text).some(({ isReal }) => isReal());
const aFilledInSecret = (text: string): boolean =>
  !ENCRYPTED_OR_REFERRING.test(text) &&
  scan(text).some(({ start, end, kind }) => kind === "private key" || !isPlaceholder(text.slice(start, end)));

/**
 * In code and data a bare `key` is mostly for looking things up, but in settings it unlocks. A UUID, a GPG key's id or
 * fingerprint, and a name such as `field_5f8a` do not.
 */
export const nameKeys = (settings: string): string =>
  settings.replace(/(?<![\w-])key(?=["']? ?[:=](?! ?["']?(?:\w{8}-|0x|[a-z]+_|[a-f\d]{40}\b)))/gi, "api_key");

function file(kind: SecretFileKind, needs: string, path: RegExp, holding?: TextTest): SecretFile {
  return { kind, needs: names(needs), path, holding };
}

export const SECRET_FILES = [
  file(
    "environment file",
    "env .dev.vars",
    /\/(?:\.env(?:[._-][^/]*|~)?|[^/]+\.env(?:\.local|\.bak)?|\.dev\.vars(?:\.[^/]+)?|proc\/[^/]+\/environ)$/,
  ),
  file("environment file", "env secret", /\/(?:\.envrc(?:\.\w+)?|\.flaskenv|\.secrets?)$/, anySecret),
  file(
    "private key",
    "id_ ssh gnupg key .p12 .pfx .p8 .ppk .jks",
    /\/(?:id_(?:rsa|dsa|ecdsa|ed25519)[\w-]*(?:\.bak|\.old)?|ssh_host_\w+_key|\.ssh\/(?!config|known_hosts|authorized_keys|allowed_signers)[^/]+|\.gnupg\/(?:private-keys-v1\.d\/[^/]+|secring\.gpg)|sops\/age\/keys\.txt|master\.key|credentials\/\w+\.key|[^/]+\.(?:p12|pfx|p8|ppk|jks|keystore))$/,
  ),
  file(
    "private key",
    ".pem key .asc rsa ed25519 id_",
    /(?:\.(?:pem|key|asc)|key|[_-](?:rsa|ed25519)|\/id_[\w-]+)$/,
    aKey,
  ),
  file(
    "credential store",
    "netrc credentials pgpass token htpasswd .aws/ .kube/ .docker/ hosts.yml .kdbx keychain tfstate shadow secrets/ auth.json",
    /\/(?:[._]netrc|\.git-credentials|git\/credentials|\.pgpass|\.vault-token|\.htpasswd|\.aws\/(?:credentials|(?:sso|cli)\/cache\/[^/]+)|\.kube\/config|\.docker\/config\.json|gh\/hosts\.yml|gcloud\/(?:[^/]*(?:credentials|tokens)\.\w+|legacy_credentials\/.+)|\.azure\/[^/]*token[^/]*|\.(?:cargo|gem)\/credentials(?:\.toml)?|credentials\.tfrc\.json|\.credentials\.json|\.codex\/auth\.json|huggingface\/token|[^/]+\.(?:kdbx|keychain-db|tfstate(?:\.backup)?)|etc\/shadow|run\/secrets\/.+)$/,
  ),
  file(
    "settings file",
    "npmrc yarnrc pypirc my.cnf s3cfg boto .m2/ gradle rclone",
    /\/(?:\.npmrc|\.yarnrc\.yml|\.pypirc|\.my\.cnf|\.s3cfg|\.boto|\.m2\/settings\.xml|\.gradle\/gradle\.properties|rclone\.conf)$/,
    anySecret,
  ),
  file(
    "credential store",
    "kubeconfig tfvars credentials secret account adminsdk",
    /\/(?:[^/]*kubeconfig(?:\.ya?ml)?|[^/]+\.tfvars|credentials|(?:[^/]*[._-])?(?:secrets?|credentials|service[_-]?account(?:[_-]?key)?|adminsdk)(?:[._-][^/]*)?\.(?:json|ya?ml|toml|ini|properties))$/,
    aFilledInSecret,
  ),
  file(
    "credential store",
    "pass token secret auth.json",
    /[/._-](?:pass(?:word)?|token|secret)(?:\.txt)?$|\/(?:auth|token)\.json$/,
    (text) => oneWord(text) || aRealCredential(text),
  ),
  // Every framework and tool has its own name for these, and most hide them.
  file(
    "settings file",
    "/. conf settings application database local mcp profiles .properties .ini appdata",
    /\/\.(?!git|\w*ignore$)[^/]+(?:\/[^/]+\.(?:json|ya?ml|toml))?$|\/(?:\.config|\.local\/share|application support|appdata\/\w+)\/[^/]+\/[^/]+\.(?:json|ya?ml|toml)$|(?:(?:conf|settings|application|database|mcp|profiles)[^/]*|[/._-]local(?:\.[^/]*)?|\/config\/[^/]+)\.(?:json|ya?ml|toml|xml|php|exs)$|\.(?:properties|ini|conf|config|(?:bundle|git)\/config)$|\/config\.fish$/,
    (text) => aRealCredential(nameKeys(text)),
  ),
];

/** A source file such as secrets.ts is never a secret file. This also rules out most files quickly. */
const SOURCE_ENDINGS = new Set(
  names(
    "md js jsx cjs mjs ts tsx cts mts py go rs rb java kt swift c h cpp cs vue svelte css scss html svg png jpg",
  ),
);

/** Templates, a scanner's baseline, public halves, encrypted copies, translations and workflows. */
const HARMLESS =
  /[/._-](?:example|sample|template|tmpl|tpl|dist|defaults?|schema|baseline)(?:\.[^/]*)?$|\.(?:pub|enc|gpg|age|vault)$(?<!secring\.gpg)|\/(?:locales?|i18n|translations|workflows)\/.*\.(?:json|ya?ml)$/;

/**
 * What sort of secret file an absolute path names, if any. Symlinks are the caller's to resolve.
 * For a stored copy, `path` is the original's and `textAt` is the copy's.
 */
export function secretFileKind(path: string, textAt = path): SecretFileKind | undefined {
  if (SOURCE_ENDINGS.has(path.slice(path.lastIndexOf(".") + 1))) return undefined;
  const name = toPosix(path).toLowerCase();
  const match = SECRET_FILES.find(
    (each) => each.needs.some((part) => name.includes(part)) && each.path.test(name),
  );
  if (!match || HARMLESS.test(name)) return undefined;
  if (match.holding) return match.holding(readSmallText(textAt) ?? "") ? match.kind : undefined;
  // A Python virtual environment is often a folder named .env.
  return isFolder(textAt) ? undefined : match.kind;
}

/** For a copy with no known name. Code needs a real-looking credential, since it is full of names like `token`. */
export function secretTextKind(text: string): SecretFileKind | undefined {
  const isData = /^\s*(?:[[{]|export \w+=)/.test(text);
  return (isData ? aFilledInSecret : aRealCredential)(text) ? "credential store" : undefined;
}
