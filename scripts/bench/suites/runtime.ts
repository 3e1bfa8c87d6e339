import { race, type Suite } from "../measure.ts";
import { benchProject, commitAll, copied, emptyNode, installed, payload, toolCall } from "../project.ts";

export default {
  title: "The runtime",
  method: "A hook that has nothing to do with the event, as a whole process.",
  run(scratch) {
    const project = benchProject(scratch, "app");
    commitAll(project);
    const prepare = (): string => payload(project, "PreToolUse", toolCall("Bash", { command: "ls" }));
    const hooks = [
      { name: "installed", argv: installed("PreToolUse", ["session-context"]), prepare, ...project },
      { name: "copied", argv: copied("session-context"), prepare, ...project },
    ];
    const [empty, ...times] = race([emptyNode(project), ...hooks], 101);
    return hooks.map(({ name }, index) => ({
      work: name,
      ms: times[index]!,
      against: { name: "empty Node", ms: empty!, goal: 1.25 },
    }));
  },
} satisfies Suite;
