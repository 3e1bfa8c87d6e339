/** The event that the flags describe. */
import { resolve } from "node:path";
import { UsageError } from "../../../hooks/lib/system/errors.ts";
import type { Call } from "../../../hooks/lib/runtime/commands.ts";
import { suggestion } from "../../../hooks/lib/system/text.ts";
import { EVENTS } from "../client/events.ts";
import { PERMISSION_MODES } from "../client/known-settings.ts";
import { TOOLS } from "../client/matching.ts";
import { type Payload, samplePayload } from "../client/sample-payload.ts";
import { slipFor } from "../client/slips.ts";
import { parseJson } from "../json/document.ts";

const PATH_FIELDS: Record<string, string> = { NotebookEdit: "notebook_path", Grep: "path", Glob: "path" };

function known(name: string, label: string, names: string[]): string {
  if (names.includes(name)) return name;
  throw new UsageError(`There is no ${label} "${name}".${suggestion(name, names)}`);
}

function extraInput(json: string | undefined): Payload {
  try {
    return parseJson("--input", json).value;
  } catch {
    throw new UsageError("--input must be a JSON object.");
  }
}

export function payloadOf({ args, flags, project }: Call): Payload {
  const {
    tool: named,
    command,
    file,
    content = "",
    input,
    prompt,
    source,
    mode,
  } = flags as Record<string, string>;
  const tool = named ?? (file ? "Write" : "Bash");
  // A tool may be newer than our list, so only a slip for a known one is refused.
  if (slipFor(tool, TOOLS)) known(tool, "tool", TOOLS);
  const usual: Record<string, Payload> = {
    Bash: { command: "true" },
    Write: { content },
    Edit: { old_string: "", new_string: content },
  };
  return samplePayload({
    event: known(args[0]!, "event", EVENTS),
    cwd: project,
    tool,
    input: {
      ...usual[tool],
      ...(command && { command }),
      ...(file && { [PATH_FIELDS[tool] ?? "file_path"]: resolve(project, file) }),
      ...extraInput(input),
    },
    prompt,
    source,
    mode: mode && known(mode, "mode", PERMISSION_MODES),
  });
}
