/** `import "hookpack/secrets"`: recognising secrets in text, files and variables, and hiding them. */
export { type Credential, findCredentials } from "./credentials.ts";
export { excerpt, redact, redactStrictly } from "./redact.ts";
export { type SecretFileKind, secretFileKind } from "./secret-files.ts";
export { isSecretVariable } from "./variables.ts";
