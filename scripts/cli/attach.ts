/** The commands that give hooks to a Skill or an agent, and take them away. */
import type { Call } from "../../hooks/lib/runtime/commands.ts";
import { UsageError } from "../../hooks/lib/system/errors.ts";
import { displayPath } from "../../hooks/lib/system/paths.ts";
import { suggestion, wrap } from "../../hooks/lib/system/text.ts";
import { hostAt, requireEffect } from "./attachment/hosts.ts";
import { type Attached, reattach } from "./attachment/reattach.ts";
import type { Frontmatter } from "./client/frontmatter.ts";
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
  const hooks = await Promise.all(typed.map((each) => hookToBuild(each, call)));
  const names = hooks.map(({ name }) => name);
  if (flags.once && host.kind === "agent")
    throw new Error("The client honours --once in Skills only, not in agents.");
  const fields = { once: flags.once, statusMessage: flags["status-message"] } as Attached[string];
  const add = (present: Attached, frontmatter: Frontmatter): Attached => {
    requireEffect(host, frontmatter, hooks);
    return { ...present, ...Object.fromEntries(names.map((name) => [name, fields])) };
  };
  if (!(await reattach(call, host, add, hooks))) return;
  const [file, scripts] = [host.file, host.scripts].map((each) => displayPath(project, each));
  print(wrap(`Attached ${names.join(", ")} to ${file}, with the scripts in ${scripts}/.`));
  print(wrap(LIFETIME[host.kind]));
  if (flags.once && hooks.some(({ guard }) => guard))
    print("With --once, a guard checks only the first call of each tool.");
}

export async function detach(call: Call): Promise<void> {
  const [path = "", ...names] = call.args;
  const host = hostAt(path);
  const file = displayPath(call.project, host.file);
  let leaving = names;
  const isDone = await reattach(call, host, (present) => {
    const attached = Object.keys(present);
    const stranger = names.find((name) => !attached.includes(name));
    if (stranger)
      throw new UsageError(`"${stranger}" is not attached to ${file}.${suggestion(stranger, attached)}`);
    if (names.length === 0) leaving = attached;
    return Object.fromEntries(Object.entries(present).filter(([name]) => !leaving.includes(name)));
  });
  const list = leaving.join(", ");
  if (isDone) call.print(list ? `Detached ${list} from ${file}.` : `Nothing is attached to ${file}.`);
}
