/** Effects on another machine or in a container, where only the names can be judged. */
import { basename } from "node:path";
import type { FileEffect } from "../../shell/analysis.ts";
import { UNKNOWN } from "../../shell/words.ts";
import { type Assessment, catastrophe, harmless, loss } from "./finding.ts";
import { isDisk, systemName } from "./places.ts";
import { isCache, isDataFile, isOutput } from "./remade.ts";

const SCRATCH =
  /^\/(tmp|var\/tmp|var\/cache|var\/lib\/apt\/lists|dev\/shm)\/|\/(tmp\/)?cache(\/|$)|\.(pid|lock|sock|tmp)$/;
const CONFIGURATION = /^\/(etc|boot|var\/lib)\/|^\/~\/\./;

export function assessElsewhere({ kind, path, recursive, text, command }: FileEffect): Assessment {
  const shown = `${path.replace(/^\/~/, "~").replace(`${UNKNOWN}/`, "")} on ${command.remote}`;
  const whole = path.replace(/\/\*$/, "") || "/";
  const critical = whole === "/~" ? "the home folder" : systemName(whole);
  const instead = "Make a copy there first, or leave this to the person.";
  if (kind === "permissions")
    return recursive && critical ? loss(`the modes and owners of ${shown}`, instead) : harmless("modes only");
  if (kind !== "delete" && kind !== "overwrite") return harmless("loses nothing");
  if (isDisk(path)) return catastrophe(`everything on the disk ${shown}`, instead);
  if (critical && recursive) return catastrophe(`${critical} on ${command.remote}`);
  if (SCRATCH.test(path) || isCache(path) || isOutput(path, "untracked"))
    return harmless("scratch space or build output");
  // Whether a file is there cannot be seen, and most writes make a new one.
  const isPlainWrite =
    kind === "overwrite" && text !== "" && !CONFIGURATION.test(path) && !isDataFile(basename(path));
  return isPlainWrite ? harmless("most likely a new file") : loss(shown, instead);
}
