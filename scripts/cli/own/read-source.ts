/** Checks and describes an own hook, for which its source has to run. All else goes by the lock's description. */
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { findPackage } from "../../../hooks/lib/checks/tools/find.ts";
import { sourceHash } from "../../../hooks/lib/project/own-sources.ts";
import { readPackageJson } from "../../../hooks/lib/project/package-manager.ts";
import { NO_EXIT, withoutExit } from "../../../hooks/lib/runtime/own-hook.ts";
import { UsageError } from "../../../hooks/lib/system/errors.ts";
import { readText, statOf } from "../../../hooks/lib/system/files.ts";
import { displayPath, isInside, realPath } from "../../../hooks/lib/system/paths.ts";
import { isRecord } from "../../../hooks/lib/system/records.ts";
import { inTempFolder } from "../../../hooks/lib/system/temp-folder.ts";
import { describeHook } from "../../build/describe.ts";
import type { JsonSchema, OwnHook } from "../../catalog.ts";
import { bundler } from "../installation/bundle-file.ts";
import { packagePath } from "../installed-package.ts";
import { declarationFaults } from "./declaration.ts";
import type { Caller } from "./known-hooks.ts";

/** The first with `const` type parameters, which hookpack's types use. */
const OLDEST_TYPESCRIPT = 5;
const ERROR = /^(?:(?<path>.+?)\((?<line>\d+),(?<column>\d+)\): )?error (?<text>.*(?:\n .*)*)/gm;

/** As in the build, the project's copy of a library comes before this package's. */
function configFor(file: string): object {
  const copies = (name: string): string[] =>
    [dirname(file), packagePath()].flatMap((folder) => findPackage(name, folder) ?? []);
  const compilerOptions = {
    target: "esnext",
    lib: ["esnext"],
    module: "esnext",
    moduleResolution: "bundler",
    strict: true,
    // A package without types is no fault of the hook.
    noImplicitAny: false,
    noEmit: true,
    skipLibCheck: true,
    allowImportingTsExtensions: true,
    resolveJsonModule: true,
    esModuleInterop: true,
    typeRoots: copies("@types/node").map(dirname),
    types: ["node"],
    paths: {
      hookpack: [packagePath("dist/lib/api/index.d.ts")],
      "hookpack/*": [packagePath("dist/lib/*/index.d.ts")],
      zod: copies("zod"),
      "zod/*": copies("zod").map((folder) => join(folder, "*")),
      zx: copies("zx"),
      "node-notifier": copies("@types/node-notifier"),
    },
  };
  return { compilerOptions, files: [file] };
}

/**
 * By the project's TypeScript, against this package's types. Undefined where there is no TypeScript.
 * Files outside the hook's folder have rules of their own.
 */
function typeErrors(file: string, project: string): string[] | undefined {
  const typescript = findPackage("typescript", dirname(file)) ?? findPackage("typescript", project);
  if (!typescript || Number.parseInt(String(readPackageJson(typescript)?.version)) < OLDEST_TYPESCRIPT)
    return undefined;
  return inTempFolder("types", (scratch) => {
    writeFileSync(join(scratch, "tsconfig.json"), JSON.stringify(configFor(file)));
    const args = [join(typescript, "bin/tsc"), "--project", scratch, "--pretty", "false"];
    const run = spawnSync(process.execPath, args, { cwd: dirname(file), encoding: "utf8" });
    const errors = [...run.stdout.matchAll(ERROR)].map(({ groups }) => groups!);
    if (run.status !== 0 && errors.length === 0) return [`TypeScript did not run: ${run.stderr.trim()}`];
    return errors.flatMap(({ path = "", line, column, text }) => {
      const place = resolve(dirname(file), path);
      if (!path || isInside(scratch, place)) return `TypeScript did not run: ${text}`;
      const isOwn = isInside(dirname(file), place) && !path.includes("node_modules");
      // The build has found every module, so one that is missing here comes through an alias.
      return isOwn && !text!.startsWith("TS2307")
        ? `${displayPath(project, place)}:${line}:${column}: ${text}`
        : [];
    });
  });
}

/** The start of a line, up to a place outside comments and strings, as far as one line shows. */
const IN_CODE = /^(?!\s*\*)(?:[^"'`/]|"[^"]*"|'[^']*'|\/(?![/*]))*?/.source;

/** What a script of its own may do, and a hook that is built into a shared one may not. */
const SCRIPT_HABITS: [pattern: RegExp, fault: string][] = [
  [/\bprocess\.exit\(/, NO_EXIT],
  [/\bprocess\.stdin\b|\breadFileSync\(0\b/, "Standard input has been read already. Use the event instead."],
  [
    /(?<!createRequire\()\b(?:__dirname|__filename|import\.meta\.(?:url|dirname|filename))\b/,
    "The built hook runs from another folder. Import the file, or start its path at context.project.",
  ],
];

function refuseHabits(file: string, project: string): void {
  const lines = readText(file)!.split("\n");
  const faults = SCRIPT_HABITS.flatMap(([habit, fault]) => {
    const pattern = new RegExp(`${IN_CODE}(?:${habit.source})`);
    const line = lines.findIndex((each) => pattern.test(each)) + 1;
    return line > 0 ? `${displayPath(realPath(project), file)}:${line}: ${fault}` : [];
  });
  if (faults.length > 0) throw new Error(faults.join("\n"));
}

/**
 * Drops the options' defaults from the schema. The lock is committed, and a default may be a token from the
 * environment.
 */
const withoutDefault = (key: string, value: unknown): unknown =>
  isRecord(value) && key !== "properties" ? { ...value, default: undefined } : value;

export async function readOwnHook(path: string, { project, print }: Caller): Promise<OwnHook> {
  if (!statOf(path)?.isFile()) throw new UsageError(`There is no file ${path}.`);
  const file = realPath(path);
  const shown = displayPath(realPath(project), file);
  refuseHabits(file, project);
  const { loadDeclarations } = await bundler();
  const { hooks, inputs } = await withoutExit(() => loadDeclarations([file]));
  const faults = declarationFaults(hooks[0]).map((fault) => `${shown}: ${fault}`);
  const errors = faults.length > 0 ? faults : typeErrors(file, realPath(project));
  if (!errors) print(`The types in ${shown} were not checked: this project has no TypeScript 5 or later.`);
  else if (errors.length > 0) throw new Error(errors.join("\n"));
  const described = describeHook(hooks[0]!);
  return {
    ...described,
    optionsSchema: JSON.parse(JSON.stringify(described.optionsSchema, withoutDefault)) as JsonSchema,
    // A session's start is when the person hears of a stale build, whatever the hook itself waits for.
    events: [...described.events, { event: "SessionStart", timeout: 5 }],
    file,
    inputs: Object.fromEntries([file, ...inputs.sort()].map((each) => [each, sourceHash(each)!])),
  };
}
