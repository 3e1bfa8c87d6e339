/** `hookpack/wiki/session`: the work on a vault at a session's events. It brings in the YAML parser, so load it late. */
export { saveToInbox } from "../conversation/save.ts";
export { readCatalog } from "../pages/catalog.ts";
export { pendingSources } from "../sources/citations.ts";
export { lastConversation, newestIndexLines, readHandoff } from "./digest.ts";
export { beforeWrite, newFaults, startSession } from "./faults.ts";
