/** Judges the variables that come from outside hookpack. */
import { looksRandom } from "../secrets/values.ts";
import { isSecretVariable } from "../secrets/variables.ts";
import { steersPrograms } from "./steering.ts";
import type { Variable } from "./withhold.ts";

/** The last line of an unquoted key, such as `dGhl…Zm94==`, parses as a variable, and names are told. */
function isStrayLine({ name, value }: Variable): boolean {
  return name.length > 128 || (/^=?$/.test(value) && /[a-z]/.test(name) && looksRandom(name, 12));
}

function riskOf({ name, value }: Variable, source: "file" | "direnv"): string | undefined {
  // dotenvx decrypts a value as it loads the file, unless the variable is set already.
  if (isSecretVariable(name, value) || value.startsWith("encrypted:")) return "secret";
  // An .envrc is a program that the person has allowed. A file of values is not.
  if (source === "direnv") return undefined;
  if (steersPrograms(name)) return "changes what programs run";
  // Vite, Next.js and Compose expand references as they load the file, unless the variable is set already.
  return /\$\{?[A-Za-z_]/.test(value) ? "refers to another variable" : undefined;
}

export function assessRisks(variables: Variable[], source: "file" | "direnv"): Variable[] {
  return variables
    .filter((each) => !isStrayLine(each))
    .map((each) => ({ ...each, risk: riskOf(each, source) }));
}
