import { race, type Suite } from "../measure.ts";
import { benchProject, commitAll, emptyNode, installed, payload, toolCall } from "../project.ts";

const SOURCE = "export const port = Number(process.env.PORT);\n".repeat(200);

const CALLS: [work: string, tool: string, input: object][] = [
  ["Read", "Read", { file_path: "src/0.ts" }],
  ["Write of 200 lines", "Write", { file_path: "src/0.ts", content: SOURCE }],
  ["`npm test`", "Bash", { command: "npm test 2>&1 | tail -20" }],
  ["`grep -r` over 500 files", "Bash", { command: "grep -rn TODO ." }],
  ["`git add` and `git commit`", "Bash", { command: "git add -A && git commit -m Work" }],
];

export default {
  title: "secret-guard and protect-files",
  method: "Both hooks installed, as a whole process, on calls that pass.",
  run(scratch) {
    const sources = Array.from({ length: 500 }, (_, index) => [`src/${index}.ts`, SOURCE] as const);
    const project = benchProject(scratch, "app", {
      ...Object.fromEntries(sources),
      ".gitignore": ".env\n",
      ".env": "TOKEN=abc\n",
    });
    commitAll(project);
    const contenders = CALLS.map(([name, tool, input]) => ({
      name,
      argv: installed("PreToolUse", ["secret-guard", "protect-files"]),
      prepare: (): string => payload(project, "PreToolUse", toolCall(tool, input)),
      ...project,
    }));
    const [empty, ...times] = race([emptyNode(project), ...contenders], 41);
    return CALLS.map(([work], index) => ({
      work,
      ms: times[index]!,
      against: { name: "empty Node", ms: empty! },
    }));
  },
} satisfies Suite;
