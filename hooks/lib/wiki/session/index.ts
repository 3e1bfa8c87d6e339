/** `hookpack/wiki/session`: the work on a vault during a session. It brings in the YAML parser, so load it late. */
export { saveToInbox } from "../conversation/save.ts";
export { beforeWrite, newFaults } from "./faults.ts";
