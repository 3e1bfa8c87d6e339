export const MAIN = "hooks/lib/runtime/main.ts";

/** The source of the module that makes a script of the hook declared in `file`. */
export function hookEntry(file: string): string {
  return `import hook from "./${file}";
import { main } from "./${MAIN}";

export { hook, main };
export { respond } from "./hooks/lib/runtime/respond.ts";
if (require.main === module) void main(hook, __filename);
`;
}
