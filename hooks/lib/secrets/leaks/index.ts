/** `import "hookpack/secrets/leaks"`: where a tool call or a prompt would leak secrets. */
export { findLeaks, findPromptLeak } from "./find-leaks.ts";
export type { Leak, SecretSource } from "./leak.ts";
