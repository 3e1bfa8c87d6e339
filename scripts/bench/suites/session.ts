import { join } from "node:path";
import { type Contender, race, type Row, type Suite } from "../measure.ts";
import { benchProject, commitAll, copied, emptyNode, installed, payload, toolCall } from "../project.ts";

interface Work {
  hook: string;
  event: string;
  what: string;
  fields?: object;
  /** Text that the answer must hold. Without it, the answer must be empty. */
  says?: string;
  inApp?: boolean;
}

const command = { ...toolCall("Bash", { command: "npm test -- --reporter=dot" }), tool_response: "ok" };
const WORK: Work[] = [
  { hook: "notify", event: "UserPromptSubmit", what: "a prompt", fields: { prompt: "Go on." } },
  { hook: "notify", event: "Stop", what: "a short turn" },
  { hook: "activity-log", event: "PostToolBatch", what: "a command", fields: { tool_calls: [command] } },
  { hook: "env-loader", event: "CwdChanged", what: "a cd, no env files", says: "watchPaths" },
  { hook: "session-context", event: "SessionStart", what: "nothing to tell" },
  { hook: "env-loader", event: "SessionStart", what: "30 variables", says: "SETTING_0", inApp: true },
  { hook: "session-context", event: "SessionStart", what: "a repository", says: "Branch: main", inApp: true },
];

export default {
  title: "session-context, env-loader, notify and activity-log",
  method:
    "Each hook alone, as a whole process: first with nothing to say, then at the start of a session in a small repository.",
  run(scratch) {
    const patient = JSON.stringify({ notify: { minSeconds: 600 } });
    const bare = benchProject(scratch, "bare", { ".claude/hookpack.json": patient });
    const app = benchProject(scratch, "app", {
      "package.json": JSON.stringify({ name: "app", scripts: { test: "vitest" } }),
      ".env": Array.from({ length: 30 }, (_, index) => `SETTING_${index}=value ${index}`).join("\n"),
    });
    commitAll(app);
    return WORK.flatMap(({ hook, event, what, fields, says, inApp }): Row[] => {
      const project = inApp ? app : bare;
      const contenders = Object.entries({ installed: installed(event, [hook]), copied: copied(hook) }).map(
        ([name, argv]): Contender => ({
          name,
          argv,
          cwd: project.cwd,
          env: { ...project.env, CLAUDE_ENV_FILE: join(scratch, "env.sh") },
          prepare: () => payload(project, event, fields),
          check({ status, stdout }) {
            if (status !== 0 || (says ? !stdout.includes(says) : stdout))
              throw new Error(`${hook} answered: ${stdout}`);
          },
        }),
      );
      const [empty, ...times] = race([emptyNode(project), ...contenders]);
      return contenders.map(({ name }, index) => ({
        work: `${hook}, ${what}, ${name}`,
        ms: times[index]!,
        against: { name: "empty Node", ms: empty!, goal: inApp ? undefined : 1.25 },
      }));
    });
  },
} satisfies Suite;
