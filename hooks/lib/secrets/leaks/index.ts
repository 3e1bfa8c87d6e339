/** `import "hookpack/secrets/leaks"`: where a tool call or a prompt would leak secrets. */
export { findInOutput, findLeaks, findPromptLeak } from "./find-leaks.ts";
export { HIDDEN, mayShow, passesOnHidden } from "./hidden.ts";
export type { Leak, SecretSource } from "./secrets.ts";
