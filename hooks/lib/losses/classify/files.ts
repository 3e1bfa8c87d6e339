/** What is lost when a command deletes, overwrites or moves a file, or changes its modes. */
import { readFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import type { FileEffect, Risk, SimpleCommand } from "../../shell/analysis.ts";
import { Disk, expandGlob } from "../../shell/disk.ts";
import { locate } from "../../shell/locate.ts";
import { realStats, realText } from "../../shell/real-disk.ts";
import { isKnown, UNKNOWN } from "../../shell/words.ts";
import { ignoringErrors } from "../../system/errors.ts";
import { displayPath, toPosix } from "../../system/paths.ts";
import {
  type Assessment,
  catastrophe,
  harmless,
  loss,
  type LostFile,
  lostFiles,
  SPELL_IT_OUT,
  worstOf,
} from "./finding.ts";
import { assessPath, isBackedUp, MAX_LISTED_FILES } from "./paths.ts";
import { canonical, criticalName, isDisk, relativeName, systemName, zoneOf } from "./places.ts";
import { isCache, isDataFile, isOutput } from "./remade.ts";
import type { Survey } from "./survey.ts";

const BUILD_TASK = /^(pre|post)?(build|compile|bundle|gen|generate|codegen|docs|test|dev|start)\b/;
const UNCOUNTED = loss("perhaps more files, which were not counted", "Name only what should go.");
const MAX_COMPARED_BYTES = 1 << 24;

/** The path if each unknown part is empty, as an unset variable is. */
function collapsed(path: string): string {
  return locate("", path.replaceAll(UNKNOWN, "").replace(/(?<=[\\/])\*$/, "")) || ".";
}

function unknownTarget(survey: Survey, path: string, files?: LostFile[]): Assessment {
  const isPlaced = !path.startsWith(UNKNOWN);
  const shown = isPlaced ? displayPath(survey.project, path) : path;
  const worstCase = collapsed(path) !== "." && criticalName(survey, collapsed(path));
  const details = [/[^\0/]/.test(shown) ? ` (${shown})` : "", worstCase ? `: at worst, ${worstCase}` : ""];
  const what = `whatever is at a path that is only known when it runs${details.join("")}`;
  return loss(what, SPELL_IT_OUT, files);
}

/** What exists and fits the path, an unknown part being any name. Undefined if it could be anywhere. */
function candidatesFor(survey: Survey, { kind, path, command }: FileEffect): string[] | undefined {
  const fitting = (pattern: string): string[] =>
    expandGlob(new Disk(), survey.project, toPosix(pattern).replace(/\0+/g, "*"), {
      dotglob: kind === "delete",
    });
  if (path.startsWith("/dev/")) return undefined;
  if (kind === "overwrite") {
    // Scripts write to computed names all the time.
    if (!/[^\0/]/.test(path)) return command.script ? [] : undefined;
    const placed = locate(isKnown(command.cwd) ? command.cwd : survey.project, path.replace(/^\0/, "./\0"));
    return fitting(placed).filter((match) => realStats(match)?.isFile());
  }
  if (path.startsWith(UNKNOWN)) return undefined;
  const sample = `${path.slice(0, path.indexOf(UNKNOWN))}x`;
  if (zoneOf(survey, sample) === "outside" && !survey.isDisposable?.(sample)) return undefined;
  const all = [...fitting(path), collapsed(path)];
  if (all.some((each) => criticalName(survey, each))) return undefined;
  return all.filter((each) => each !== dirname(sample) || zoneOf(survey, each) === "project");
}

/** Once a command loses very many files, looking at more of them cannot change the verdict. */
function assessPaths(survey: Survey, effect: FileEffect, paths: string[], risk: Risk): Assessment[] {
  const counts = risk.isFallback ? survey.fallbackCounts : survey.lostCounts;
  const assessments: Assessment[] = [];
  for (const path of paths) {
    const count = counts.get(effect.command) ?? 0;
    if (count > MAX_LISTED_FILES) return [...assessments, UNCOUNTED];
    const assessment = assessPath(survey, path, effect, risk);
    counts.set(effect.command, count + assessment.files.filter(({ state }) => state !== "ignored").length);
    assessments.push(assessment);
  }
  return assessments;
}

function assessUnknown(survey: Survey, effect: FileEffect, risk: Risk): Assessment {
  const candidates = candidatesFor(survey, effect);
  if (!candidates) return unknownTarget(survey, effect.path);
  survey.targets = survey.targets.concat(candidates);
  const worst = worstOf(assessPaths(survey, effect, candidates, risk), "matches nothing");
  return worst.severity === "none" ? worst : unknownTarget(survey, effect.path, worst.files);
}

function criticalNameOnDisk(survey: Survey, path: string): string | undefined {
  const stats = realStats(path);
  if (stats?.isFile() && stats.size === 0) return undefined;
  return criticalName(survey, stats?.isSymbolicLink() ? path : canonical(path));
}

function isCopyOfItself({ path, source, command }: FileEffect, { destroyed }: Risk): boolean {
  if (!source || command.name === "mv" || destroyed[0] !== path) return false;
  const { size = Infinity } = realStats(path) ?? {};
  const isComparable = size <= MAX_COMPARED_BYTES && size === realStats(source)?.size;
  return isComparable && !!ignoringErrors(() => readFileSync(path).equals(readFileSync(source)));
}

/** `printf 'top\n%s' "$(cat a)" > a` only adds to the file. */
function keepsOldText({ path, text }: FileEffect, { destroyed }: Risk): boolean {
  const old = text && destroyed[0] === path ? realText(path).trimEnd() : "";
  return old !== "" && isKnown(old) && !!text?.includes(old);
}

/** Whether the command is `expo prebuild`, or a step of `npm run build` or the like, which clears only what it makes again. */
function isBuildStep({ name, words, script, parent }: SimpleCommand): boolean {
  if (name === "expo" && words[1] === "prebuild") return true;
  if (!script || !parent) return false;
  return parent.script ? isBuildStep(parent) : parent.words.some((word) => BUILD_TASK.test(basename(word)));
}

function assessDestruction(survey: Survey, effect: FileEffect): Assessment {
  const { path, named, risk, source, command } = effect;
  const deletes = effect.kind === "delete";
  if (isDisk(path) || isDisk(named))
    return catastrophe(
      `everything on the disk ${named}`,
      "Work on an image file, or leave this to the person.",
    );
  if (!risk) return harmless("a folder, which this command leaves alone");
  if (!isKnown(path)) return assessUnknown(survey, effect, risk);
  if (!deletes && /^\/(proc|sys)\//.test(path)) return harmless("a kernel setting");
  if (!deletes && /^\/dev\/(?!shm)/.test(path) && realStats(path))
    return loss(`what is on the device ${path}`, "Write to a file instead.");
  if (risk.destroyed.length === 0) return harmless("made by this command");
  const reached = new Set([path, ...risk.destroyed.filter((each) => !isBackedUp(risk, each))]);
  const critical = [...reached].map((each) => criticalNameOnDisk(survey, each)).find(Boolean);
  if (critical) return catastrophe(critical);
  if (isCopyOfItself(effect, risk) || keepsOldText(effect, risk)) return harmless("its content stays");

  const worst = worstOf(assessPaths(survey, effect, risk.destroyed, risk), "");
  const isRebuilt = (file: LostFile): boolean =>
    file.state === "ignored" && !isDataFile(basename(file.path)) && isBuildStep(command);
  const files = worst.files
    .filter((file) => !isRebuilt(file))
    .map((file) => ({ ...file, replacement: source }));
  return worst.what ? { ...worst, files } : lostFiles(files, worst.note ?? "the build remakes it");
}

const REMOTE_SCRATCH =
  /^\/(tmp|var\/tmp|var\/cache|var\/lib\/apt\/lists|dev\/shm)\/|\/(tmp\/)?cache(\/|$)|\.(pid|lock|sock|tmp)$/;
const REMOTE_CONFIGURATION = /^\/(etc|boot|var\/lib)\/|^\/~\/\./;

/** On another machine or in a container, only the names can be judged. */
function assessElsewhere({ kind, path, recursive, text, command }: FileEffect): Assessment {
  const shown = `${path.replace(/^\/~/, "~").replace(`${UNKNOWN}/`, "")} on ${command.remote}`;
  const whole = path.replace(/\/\*$/, "") || "/";
  const critical = whole === "/~" ? "the home folder" : systemName(whole);
  const instead = "Make a copy there first, or leave this to the person.";
  if (kind === "permissions")
    return recursive && critical ? loss(`the modes and owners of ${shown}`, instead) : harmless("modes only");
  if (kind !== "delete" && kind !== "overwrite") return harmless("loses nothing");
  if (isDisk(path)) return catastrophe(`everything on the disk ${shown}`, instead);
  if (critical && recursive) return catastrophe(`${critical} on ${command.remote}`);
  if (REMOTE_SCRATCH.test(path) || isCache(path) || isOutput(path, "untracked"))
    return harmless("scratch space or build output");
  // Whether a file is there cannot be seen, and most writes make a new one.
  const isPlainWrite =
    kind === "overwrite" && text !== "" && !REMOTE_CONFIGURATION.test(path) && !isDataFile(basename(path));
  return isPlainWrite ? harmless("most likely a new file") : loss(shown, instead);
}

function assessPermissions(survey: Survey, { path, recursive, command }: FileEffect): Assessment {
  const isSystem = systemName(path) !== undefined;
  const isInBulk = recursive || command.parent?.name === "find" || command.parent?.name === "xargs";
  if ((!isInBulk && !isSystem) || zoneOf(survey, path) !== "outside" || survey.isDisposable?.(path, true))
    return harmless("modes only");
  const what = `the modes and owners of ${recursive ? "everything in " : ""}${isKnown(path[0]!) ? displayPath(survey.project, path) : path}`;
  const instead = "Change only the files that need it.";
  return recursive && (isSystem || path === survey.home) ? catastrophe(what, instead) : loss(what, instead);
}

/** A later call may clear a temp folder or build output unasked, so what is moved there is saved for undo. */
function assessMove(survey: Survey, effect: FileEffect): Assessment {
  const { path, destination = path } = effect;
  const critical = criticalName(survey, path);
  if (critical) return loss(`${critical} from its place`, "Copy it instead.");
  const name = relativeName(survey.project, destination);
  const isScratch = zoneOf(survey, destination) === "temp" || isCache(name) || isOutput(name, "unversioned");
  const files = isScratch && isKnown(path) ? assessPath(survey, path, effect).files : [];
  return { ...harmless("loses nothing"), files };
}

export function assessFile(survey: Survey, effect: FileEffect): Assessment {
  if (effect.command.remote) return assessElsewhere(effect);
  if (effect.kind === "delete" || effect.kind === "overwrite") return assessDestruction(survey, effect);
  if (effect.kind === "permissions") return assessPermissions(survey, effect);
  return effect.kind === "move" ? assessMove(survey, effect) : harmless("loses nothing");
}
