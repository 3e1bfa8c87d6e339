/** `hookpack/changes`: what the session has changed, and whose work a file holds. */
export { provenance } from "./provenance-hook.ts";
