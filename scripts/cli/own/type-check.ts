/** Checks an own hook with the project's TypeScript, against this package's types wherever it is installed. */
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { findPackage } from "../../../hooks/lib/checks/tools/find.ts";
import { readPackageJson } from "../../../hooks/lib/project/package-manager.ts";
import { displayPath, isInside } from "../../../hooks/lib/system/paths.ts";
import { inTempFolder } from "../../../hooks/lib/system/temp-folder.ts";
import { packagePath } from "../installed-package.ts";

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

/** Undefined where there is no TypeScript to check with. Files outside the hook's folder have rules of their own. */
export function typeErrors(file: string, project: string): string[] | undefined {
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
      return isOwn ? `${displayPath(project, place)}:${line}:${column}: ${text}` : [];
    });
  });
}
