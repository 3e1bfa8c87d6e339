/** The project's compiler, kept warm. It is told which edits change a signature, where hookpack has to find out. */
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type * as Classic from "../../../hooks/lib/checks/types/classic-api.ts";
import type { Edit } from "./resident.ts";

type Check = (edited: string, due: string[]) => readonly { code: number }[];

const config = resolve("tsconfig.json");
const require = createRequire(config);

function classic(): { files: string[]; check: Check } {
  const ts = require("typescript") as Classic.Api;
  const { options, fileNames } = ts.getParsedCommandLineOfConfigFile(config, { noEmit: true }, ts.sys)!;
  const plain = ts.createCompilerHost(options) as { getSourceFile: Classic.GetSourceFile };
  const parsed = new Map<string, Classic.SourceFile | undefined>();
  const getSourceFile: Classic.GetSourceFile = (path, format) =>
    parsed.get(path) ?? parsed.set(path, plain.getSourceFile(path, format)).get(path);
  const host = { ...plain, getSourceFile, jsDocParsingMode: ts.JSDocParsingMode?.ParseForTypeErrors };
  let program = ts.createProgram({ rootNames: fileNames, options, host });
  const check: Check = (edited, due) => {
    parsed.delete(edited);
    program = ts.createProgram({ rootNames: fileNames, options, host, oldProgram: program });
    return due.flatMap((file) => program.getSemanticDiagnostics(program.getSourceFile(file)));
  };
  return { files: fileNames, check };
}

async function native(): Promise<{ files: string[]; check: Check }> {
  const url = pathToFileURL(require.resolve("typescript/sync")).href;
  const { API } = (await import(url)) as typeof import("typescript/sync");
  let snapshot = new API({ cwd: dirname(config) }).createSnapshot({ openProjects: [config] });
  const check: Check = (edited, due) => {
    const previous = snapshot;
    snapshot = previous.update({ fileNotifications: { changed: [edited] }, ensurePrograms: true });
    previous.dispose();
    return snapshot.getConfiguredProject(config)!.program.getSemanticDiagnostics(due);
  };
  const all = snapshot.getConfiguredProject(config)!.program.getSourceFileNames();
  return { files: all.filter((file) => file.startsWith(resolve("src"))), check };
}

const withoutSuffix = (path: string): string => path.replace(/\.[jt]s$/, "");

function importsOf(file: string): string[] {
  const found = readFileSync(file, "utf8").matchAll(/ from ["'](\.[^"']*)/g);
  return Array.from(found, ([, path]) => withoutSuffix(resolve(dirname(file), path!)));
}

export async function compiler(): Promise<(edit: Edit) => string> {
  const { version } = require("typescript/package.json") as { version: string };
  const { files, check } = parseInt(version) < 7 ? classic() : await native();
  const imports = files.map(importsOf);
  return ({ file_path, old_string, new_string }) => {
    const due = new Set([file_path]);
    if (old_string.split(")")[0] !== new_string.split(")")[0])
      for (const name of due)
        files.forEach((file, at) => imports[at]!.includes(withoutSuffix(name)) && due.add(file));
    return [...new Set(check(file_path, [...due]).map(({ code }) => `TS${code}`))].join();
  };
}
