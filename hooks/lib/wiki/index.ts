/** `hookpack/wiki`: finding the vault, and seeing whether an event concerns it. Quick to load. */
export { vaultCommands } from "./commands.ts";
export { writesTo } from "./may-write.ts";
export { isRoutine } from "./routine.ts";
export type { Overview } from "./session/overview.ts";
export { lastConversation, readOverview, startSession } from "./session/start.ts";
export { installVault, removePointer } from "./setup.ts";
export {
  findVault,
  handoffFile,
  INDEX_FILE,
  isShared,
  LEDGER_FILE,
  liesInProject,
  LOG_FILE,
  SCENE_NAME,
  type Vault,
  vaultPath,
} from "./vault.ts";
export { hasChanged } from "./watch.ts";
export type { VaultWrite } from "./writes.ts";
