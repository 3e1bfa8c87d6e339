/** `hookpack/protection/rules`: which rules a call or a prompt meets, and which branches a command changes. */
export { branchChanges } from "./branches.ts";
export {
  type Conditions,
  confirmed,
  expressionOf,
  type Match,
  matchCall,
  matchOutputs,
  matchPrompt,
  matchSubagent,
  placeOf,
} from "./match.ts";
