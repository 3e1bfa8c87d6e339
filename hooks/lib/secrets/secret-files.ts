/** Which files hold secrets: most by their name, some only when their text says so. */
import { statSync } from "node:fs";
import { readText } from "../files.ts";
import { toPosix } from "../paths.ts";

export type SecretFileKind = "environment file" | "private key" | "credential store";

interface SecretFile {
  kind: SecretFileKind;
  /** Tried on the end of the lower-case path, from the start of a name. */
  path: RegExp;
  /** Files of this name are often harmless, so this has to be in the text. */
  holding?: RegExp;
}

const SECRET_SETTING =
  /(?:secret|token|passw(?:or)?d|[_-]auth|(?:api|private|access|secret)[_-]?key)\w{0,20}["']?[ \t]{0,40}[:=>][ \t]{0,40}["']?(?!ENC\[|true|false)[^\s"'$<{]|:\/\/[^\s:/]{0,128}:[^\s/$]{1,256}@/i;

const SECRET_FILES: SecretFile[] = [
  {
    kind: "environment file",
    path: /\/(?:\.env(?:[._-][^/]*|~)?|[^/]+\.env(?:\.local|\.bak)?|\.dev\.vars(?:\.[^/]+)?|proc\/[^/]+\/environ)$/,
  },
  {
    kind: "environment file",
    path: /\/(?:\.envrc(?:\.\w+)?|\.flaskenv|\.secrets?)$/,
    holding: SECRET_SETTING,
  },
  {
    kind: "private key",
    path: /\/(?:id_(?:rsa|dsa|ecdsa|ed25519)[\w-]*(?:\.bak|\.old)?|ssh_host_\w+_key|\.ssh\/(?!config|known_hosts|authorized_keys|allowed_signers)[^/]+|\.gnupg\/(?:private-keys-v1\.d\/[^/]+|secring\.gpg)|sops\/age\/keys\.txt|master\.key|credentials\/\w+\.key|[^/]+\.(?:p12|pfx|p8|ppk|jks|keystore))$/,
  },
  {
    kind: "private key",
    path: /(?:\.(?:pem|key|asc)|[_-](?:key|rsa|ed25519))$/,
    holding: /PRIVATE KEY|^[\w+/=-]{32,512}\s*$/,
  },
  {
    kind: "credential store",
    path: /\/(?:[._]netrc|\.git-credentials|git\/credentials|\.pgpass|\.vault-token|\.htpasswd|\.aws\/(?:credentials|(?:sso|cli)\/cache\/[^/]+)|\.kube\/config|\.docker\/config\.json|gh\/hosts\.yml|gcloud\/(?:[^/]*(?:credentials|tokens)\.\w+|legacy_credentials\/.+)|\.azure\/[^/]*token[^/]*|\.(?:cargo|gem)\/credentials(?:\.toml)?|credentials\.tfrc\.json|\.credentials\.json|\.codex\/auth\.json|huggingface\/token|[^/]+\.(?:kdbx|keychain-db|tfstate(?:\.backup)?)|etc\/shadow|run\/secrets\/.+)$/,
  },
  {
    kind: "credential store",
    path: /\/(?:\.npmrc|\.yarnrc\.yml|\.pypirc|\.my\.cnf|\.s3cfg|\.boto|\.m2\/settings\.xml|\.gradle\/gradle\.properties|rclone\.conf|auth\.json|token\.json|[^/]*kubeconfig(?:\.ya?ml)?|[^/]+\.tfvars|credentials|(?:[^/]*[._-])?(?:secrets?|credentials|service[_-]?account(?:[_-]?key)?|adminsdk)(?:[._-][^/]*)?\.(?:json|ya?ml|toml|ini|properties))$/,
    holding: SECRET_SETTING,
  },
];

/** Templates, public halves, encrypted copies, and source code that is named after what it handles. */
const HARMLESS =
  /[/._-](?:example|sample|template|tmpl|tpl|dist|defaults?|schema)(?:\.[^/]*)?$|\.(?:pub|enc|gpg|age|vault|md|[cm]?[jt]sx?|py|go|rs|rb)$(?<!secring\.gpg)/;
const LARGEST_READ = 1 << 20;

/** What sort of secret file an absolute path names, if any. Symlinks are the caller's to resolve. */
export function secretFileKind(path: string): SecretFileKind | undefined {
  const name = toPosix(path).toLowerCase();
  if (HARMLESS.test(name)) return undefined;
  const match = SECRET_FILES.find((file) => file.path.test(name));
  if (!match) return undefined;
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    // A Python virtual environment is often a folder named .env.
    if (stats?.isDirectory()) return undefined;
    if (!match.holding) return match.kind;
    const isReadable = stats?.isFile() && stats.size <= LARGEST_READ;
    return isReadable && match.holding.test(readText(path) ?? "") ? match.kind : undefined;
  } catch {
    return match.holding ? undefined : match.kind;
  }
}
