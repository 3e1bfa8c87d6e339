/** TypeScript 7, whose compiler runs in a process of its own and asks this one for every file. */
import { ignoringErrors } from "../../system/errors.ts";
import type { Diagnostic as NativeDiagnostic, Project } from "typescript/sync";
import type { Compiler, Links, Program } from "./compiler.ts";
import { type Diagnostic, ERROR_CATEGORY } from "./diagnostics.ts";
import { nativeSessions } from "./native-session.ts";

type FileCheck = "getSyntacticDiagnostics" | "getSemanticDiagnostics" | "getDeclarationDiagnostics";

const MANY_FILES = 50;

function fullMessage({ text, messageChain = [] }: NativeDiagnostic): string {
  return [text, ...messageChain.map(fullMessage)].join("\n");
}

function errors(found: readonly NativeDiagnostic[], isSyntax = false): Diagnostic[] {
  return found
    .filter(({ category }) => category === ERROR_CATEGORY)
    .map((each) => ({
      path: each.fileName || undefined,
      start: each.pos,
      end: each.end,
      code: each.code,
      message: fullMessage(each),
      isSyntax,
    }));
}

function linksOf({ program, checker }: Project, path: string): Links {
  const file = program.getSourceFile(path)!;
  const targets = file.imports.length > 0 ? checker.getSymbolAtLocation(file.imports) : [];
  return {
    imports: [
      ...targets.map((symbol) => symbol?.declarations[0]?.path),
      ...file.referencedFiles.map(() => undefined),
    ],
    isGlobal: !file.externalModuleIndicator || file.moduleAugmentations.length > 0,
  };
}

export async function nativeCompiler(folder: string): Promise<Compiler> {
  const open = await nativeSessions(folder);
  return (config, view): Program => {
    const session = open(config, view);
    let project: Project;

    function ask(check: FileCheck, files: string[]): readonly NativeDiagnostic[] {
      if (session.isStable) return project.program[check](files);
      // Only a whole program is checked on all cores. Errors in files that are not due are passed over.
      return files.length > MANY_FILES
        ? project.program[check]()
        : files.flatMap((file) => project.program[check](file));
    }

    return {
      load(edited) {
        const loaded = session.load(edited);
        if (!loaded) throw new Error(`TypeScript did not load ${config}`);
        project = loaded;
        return [...project.program.getSourceFileNames()];
      },
      links: (path) => linksOf(project, path),
      declarations(path) {
        if (!session.isStable) return undefined;
        const { outputFiles, diagnostics } = project.program.getDeclarationEmit([path]);
        const [, output] = [...outputFiles].find(([name]) => !name.endsWith(".map")) ?? [];
        return diagnostics.length > 0 ? undefined : output?.text;
      },
      check(files) {
        const { declaration, composite } = project.program.getCompilerOptions();
        return [
          ...errors(ask("getSyntacticDiagnostics", files), true),
          ...errors(ask("getSemanticDiagnostics", files)),
          ...errors(declaration || composite ? ask("getDeclarationDiagnostics", files) : []),
        ];
      },
      checkSetup: () =>
        errors([
          ...project.program.getConfigFileParsingDiagnostics(),
          ...project.program.getProgramDiagnostics(),
        ]),
      checkGlobals: () => errors(project.program.getGlobalDiagnostics()),
      close() {
        // Its process may be gone already.
        ignoringErrors(() => session.close());
      },
    };
  };
}
