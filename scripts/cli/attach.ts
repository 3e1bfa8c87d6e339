import { displayPath } from "../../hooks/lib/system/paths.ts";
import type { Call } from "../../hooks/lib/runtime/commands.ts";
import { wrap } from "../../hooks/lib/system/terminal.ts";
import { hostAt, requireEffect } from "./attachment/hosts.ts";
import { reattach } from "./attachment/reattach.ts";
import { hookToBuild } from "./own/known-hooks.ts";

const LIFETIME = {
  Skill:
    "The hooks start when the Skill is invoked and stay for the rest of the session, but do not reach subagents or a resumed session.",
  agent: "The hooks are in effect while the agent runs, in a folder that you have trusted.",
};

export async function attach(call: Call): Promise<void> {
  const { args, flags, project, print } = call;
  const [path = "", ...typed] = args;
  const host = hostAt(path);
  const hooks = await Promise.all(typed.map((each) => hookToBuild(each, project)));
  const names = hooks.map(({ name }) => name);
  if (flags.once && host.kind === "agent")
    throw new Error("The client honours --once in Skills only, not in agents.");
  const fields = {
    once: flags.once as boolean | undefined,
    statusMessage: flags["status-message"] as string | undefined,
  };
  const isDone = await reattach(
    call,
    host,
    (present, frontmatter) => {
      requireEffect(host, frontmatter, hooks);
      return { ...present, ...Object.fromEntries(names.map((name) => [name, fields])) };
    },
    hooks,
  );
  if (!isDone) return;
  const [file, scripts] = [host.file, host.scripts].map((each) => displayPath(project, each));
  print(wrap(`Attached ${names.join(", ")} to ${file}, with the scripts in ${scripts}/.`));
  print(wrap(LIFETIME[host.kind]));
  if (flags.once && hooks.some(({ guard }) => guard))
    print("With --once, a guard checks only the first call of each tool.");
}
