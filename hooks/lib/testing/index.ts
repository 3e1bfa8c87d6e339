/** `import "hookpack/testing"`: a throwaway project, payloads and `decide`, for any test runner. */
export { decide, type Setting } from "./decide.ts";
export { loadHook } from "./load-hook.ts";
export * from "./payloads.ts";
export { type Files, type Workspace, workspace } from "./workspace.ts";
