import type { Call } from "../../../hooks/lib/runtime/commands.ts";

export function canAsk(): boolean {
  return Boolean(process.stdin.isTTY && process.stdout.isTTY);
}

/** Without a terminal the answer is no, unless `--yes` was given. */
export async function confirm({ flags }: Call, message: string): Promise<boolean> {
  if (flags.yes) return true;
  if (flags["dry-run"] || !canAsk()) return false;
  const prompts = await import("@clack/prompts");
  const answer = await prompts.confirm({ message, initialValue: false });
  if (prompts.isCancel(answer)) throw new Error("Cancelled. Nothing was written.");
  return answer;
}
