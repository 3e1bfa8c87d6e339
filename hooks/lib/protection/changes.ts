/** The verdict on one change to one path, whichever tool makes it. */
import { existsSync } from "node:fs";
import type { PathTest } from "../system/path-matcher.ts";
import { aliasesOf } from "../project/aliases.ts";
import { ask, deny, type Objection } from "../api/outcomes.ts";
import { displayPath } from "../system/paths.ts";
import { generatedEvidence, isBuildOutput } from "./generated.ts";
import { hookFileRole } from "./hook-files.ts";
import { lockfileCommand } from "./lockfiles.ts";
import type { ProtectContext } from "../../protect-files.ts";

export interface Rules {
  project: string;
  /** Absent when the user has listed nothing. */
  isListed?: PathTest;
  isAllowed?: PathTest;
}

const INSTALLED_PACKAGE = /(?:^|\/)(?:node_modules|site-packages)\/[^.]/;

export async function rulesOf({ project, options: { files, allow } }: ProtectContext): Promise<Rules> {
  if (files.length + allow.length === 0) return { project };
  const { matchingPaths } = await import("../system/path-patterns.ts");
  const isListed = files.length > 0 ? matchingPaths(project, files) : undefined;
  return { project, isListed, isAllowed: matchingPaths(project, allow) };
}

/** For what nothing but the person may change. */
export function judgeAnyChange(path: string, { project, isListed, isAllowed }: Rules): Objection | undefined {
  const name = displayPath(project, path);
  if (isListed?.(path) && !isAllowed?.(path)) {
    return deny(
      `${name} is on the list of protected files. Leave it, and tell the person what should change in it.`,
    );
  }
  const role = hookFileRole(path);
  return role
    ? ask(`This changes ${name}, which is part of ${role}. That is for the person to decide.`)
    : undefined;
}

/** For what its own tool may write. */
export function judgeHandEdit(path: string, { project, isAllowed }: Rules): Objection | undefined {
  if (isAllowed?.(path)) return undefined;
  const name = displayPath(project, path);
  const command = lockfileCommand(path);
  if (command) {
    return deny(
      `${name} is a lockfile, so it is not edited by hand. Change the manifest, then run \`${command}\`.`,
    );
  }
  const evidence = generatedEvidence(project, path);
  if (!evidence) return undefined;
  return deny(
    `${name} is generated, going by ${evidence}, so a hand edit would be lost. Change its source and run the generator.`,
  );
}

/** Build steps write to these places through the shell all day, so only the edit tools are judged. */
function judgeOutputEdit(path: string, { project, isAllowed }: Rules): Objection | undefined {
  if (isAllowed?.(path)) return undefined;
  const name = displayPath(project, path);
  if (INSTALLED_PACKAGE.test(name) && existsSync(path)) {
    return ask(
      `${name} belongs to an installed package, so the next install undoes this edit. To keep it, save it as a patch.`,
    );
  }
  return isBuildOutput(project, path)
    ? deny(`${name} is build output. Change its source and build again.`)
    : undefined;
}

export async function judgeEdit(path: string, context: ProtectContext): Promise<Objection | undefined> {
  const rules = await rulesOf(context);
  // Behind a link in node_modules there may be a workspace's own source.
  const aliases = aliasesOf(context.project, path);
  const objections = aliases.map((each) => judgeAnyChange(each, rules) ?? judgeHandEdit(each, rules));
  return objections.find(Boolean) ?? judgeOutputEdit(aliases.at(-1)!, rules);
}
