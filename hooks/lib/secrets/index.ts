/** `import "hookpack/secrets"`: recognising secrets, hiding them, and finding where a call would leak them. */
export { type Credential, findCredentials } from "./credentials.ts";
export { findLeaks, findPromptLeak } from "./leaks/find-leaks.ts";
export type { Leak, SecretSource } from "./leaks/leak.ts";
export { excerpt, redact, redactStrictly } from "./redact.ts";
export { type SecretFileKind, secretFileKind } from "./secret-files.ts";
export { isSecretVariable } from "./variables.ts";
