import { UsageError } from "../../hooks/lib/system/errors.ts";
import { displayPath } from "../../hooks/lib/system/paths.ts";
import type { Call } from "../../hooks/lib/runtime/commands.ts";
import { suggestion } from "../../hooks/lib/system/text.ts";
import { hostAt } from "./attachment/hosts.ts";
import { reattach } from "./attachment/reattach.ts";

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
  if (isDone)
    call.print(
      leaving.length > 0 ? `Detached ${leaving.join(", ")} from ${file}.` : `Nothing is attached to ${file}.`,
    );
}
