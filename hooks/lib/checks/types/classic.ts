/** TypeScript 5 and 6, through their compiler API. */
import { createRequire } from "node:module";
import { posix } from "node:path";
import { setFlagsFromString } from "node:v8";
import { ignoringErrors } from "../../system/errors.ts";
import { memoized } from "../../system/memoized.ts";
import type * as Classic from "./classic-api.ts";
import type { Compiler, Links, Program } from "./compiler.ts";
import { type Diagnostic, ERROR_CATEGORY } from "./diagnostics.ts";
import type { View } from "./view.ts";

// As `tsc --noEmit`. The other two make declarations show exactly what importers can see.
const OVERRULED_OPTIONS = { noEmit: true, stripInternal: false, removeComments: true };

function configHost(ts: Classic.Api, view: View, folder: string): object {
  const { useCaseSensitiveFileNames } = ts.sys;
  return {
    useCaseSensitiveFileNames,
    getCurrentDirectory: () => folder,
    readFile: view.read,
    fileExists: view.isFile,
    directoryExists: view.isFolder,
    realpath: view.realPath,
    getDirectories: (path: string) => view.list(path).directories,
    readDirectory: (
      path: string,
      extensions: unknown,
      excludes: unknown,
      includes: unknown,
      depth: unknown,
    ) =>
      ts.matchFiles(
        path,
        extensions,
        excludes,
        includes,
        useCaseSensitiveFileNames,
        folder,
        depth,
        view.list,
        view.realPath,
      ),
    onUnRecoverableConfigFileDiagnostic: () => {},
  };
}

/** Programs with like settings share parsed files, for as long as any of them holds one. */
function sourceCache(ts: Classic.Api): (options: object, view: View) => Classic.GetSourceFile {
  const parsed = new Map<string, WeakRef<Classic.SourceFile>>();
  return (options, view) => {
    const settings = ts.createDocumentRegistry().getKeyForCompilationSettings(options);
    return (path, format) => {
      const text = view.read(path);
      if (text === undefined) return undefined;
      // An outline's empty stand-in must not push out the real file.
      if (text === "") return ts.createSourceFile(path, text, format);
      const key = `${settings} ${format.impliedNodeFormat} ${path}`;
      const known = parsed.get(key)?.deref();
      if (known?.text === text) return known;
      const file = ts.createSourceFile(path, text, format);
      parsed.set(key, new WeakRef(file));
      return file;
    };
  };
}

function linksOf(program: Classic.Program, file: Classic.SourceFile): Links {
  const checker = program.getTypeChecker();
  const target = (specifier: object): string | undefined =>
    checker.getSymbolAtLocation(specifier)?.declarations?.[0]?.getSourceFile().fileName;
  const isModule = file.externalModuleIndicator ?? file.commonJsModuleIndicator;
  return {
    imports: [...file.imports.map(target), ...file.referencedFiles.map(() => undefined)],
    isGlobal: !isModule || file.moduleAugmentations.length > 0,
  };
}

export function classicCompiler(folder: string): Compiler {
  // A whole check makes far more garbage than the worker's steady heap is meant for, so V8 chooses again.
  setFlagsFromString("--heap-growing-percent=0");
  const ts = createRequire(`${folder}/`)(folder) as Classic.Api;
  const sources = sourceCache(ts);
  const errors = (found: readonly Classic.Diagnostic[], isSyntax = false): Diagnostic[] =>
    found
      .filter(({ category }) => category === ERROR_CATEGORY)
      .map(({ file, start = 0, length = 0, code, messageText }) => {
        const message = ts.flattenDiagnosticMessageText(messageText, "\n");
        return { path: file?.fileName, start, end: start + length, code, message, isSyntax };
      });

  return (config, view): Program => {
    const files = configHost(ts, view, posix.dirname(config));
    const parse = (path: string): Classic.ParsedConfig | undefined =>
      ts.getParsedCommandLineOfConfigFile(path, path === config ? OVERRULED_OPTIONS : undefined, files);
    let parsedConfig = memoized(parse);
    let program: Classic.Program;

    function load(edited?: string[]): string[] {
      if (!edited) parsedConfig = memoized(parse);
      const parsed = parsedConfig(config);
      if (!parsed) throw new Error(`${config} cannot be read`);
      const { options, fileNames, projectReferences } = parsed;
      const host = {
        ...ts.createCompilerHost(options),
        ...files,
        useCaseSensitiveFileNames: () => ts.sys.useCaseSensitiveFileNames,
        getSourceFile: sources(options, view),
        getParsedCommandLine: parsedConfig,
        jsDocParsingMode: ts.JSDocParsingMode?.ParseForTypeErrors,
        // As in an editor, a reference stands for its sources, built or not.
        useSourceOfProjectReferenceRedirect: () => true,
      };
      program = ts.createProgram({
        rootNames: fileNames,
        options,
        projectReferences,
        host,
        oldProgram: edited && program,
        configFileParsingDiagnostics: ts.getConfigFileParsingDiagnostics(parsed),
      });
      return program.getSourceFiles().map(({ fileName }) => fileName);
    }

    /** `emit` passes over a workspace package's file that was reached through node_modules. */
    function linkedDeclarations(file: Classic.SourceFile): string | undefined {
      const resolver = program.getTypeChecker().getEmitResolver(file);
      const options = program.getCompilerOptions();
      const steps = [ts.transformDeclarations];
      const result = ts.transformNodes(resolver, program, ts.factory, options, [file], steps, false);
      if (result.diagnostics.length > 0) return undefined;
      return ts.createPrinter({ removeComments: true }).printFile(result.transformed[0]!);
    }

    function declarations(path: string): string | undefined {
      const file = program.getSourceFile(path);
      if (program.isSourceFileFromExternalLibrary(file))
        return ignoringErrors(() => linkedDeclarations(file));
      let text: string | undefined;
      const keep = (name: string, content: string): void => {
        if (!name.endsWith(".map")) text = content;
      };
      const { diagnostics } = program.emit(file, keep, undefined, true, undefined, true);
      return diagnostics.length > 0 ? undefined : text;
    }

    function checkFile(path: string): Diagnostic[] {
      const file = program.getSourceFile(path);
      const { declaration, composite } = program.getCompilerOptions();
      return [
        ...errors(program.getSyntacticDiagnostics(file), true),
        ...errors(program.getSemanticDiagnostics(file)),
        ...errors(declaration || composite ? program.getDeclarationDiagnostics(file) : []),
      ];
    }

    return {
      load,
      declarations,
      links: (path) => linksOf(program, program.getSourceFile(path)),
      check: (paths) => paths.flatMap(checkFile),
      checkSetup: () =>
        errors([...program.getConfigFileParsingDiagnostics(), ...program.getOptionsDiagnostics()]),
      checkGlobals: () => errors(program.getGlobalDiagnostics()),
      close: () => {},
    };
  };
}
