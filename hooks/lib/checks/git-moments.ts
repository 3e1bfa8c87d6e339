/** Whether a command commits or pushes. A miss only leaves the check to the gate, so a pattern will do. */
export type GitMoment = "commit" | "push";

const TEXT = /<<-?\s*["']?(\w+)["']?(.*)[^]*?^\s*\1$|"(?:\\[^]|[^"\\])*"|'[^']*'/gm;
const GIT =
  /(?:^|[;&|({]|\b(?:then|do|else))\s*(?:\w+=\S* +)*git(?: +(?:-[cC] +\S+|--\S+))* +(commit|push)(?![\w-])/gm;

export function gitMoments(command: string): GitMoment[] {
  if (!/\b(?:commit|push)\b/.test(command)) return [];
  return Array.from(command.replace(TEXT, "_$2").matchAll(GIT), ([, verb]) => verb as GitMoment);
}
