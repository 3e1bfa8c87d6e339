/** The parts of TypeScript 5 and 6 that are used, some of which their own declarations leave out. */

export interface SourceFile {
  fileName: string;
  text: string;
  imports: object[];
  referencedFiles: object[];
  moduleAugmentations: object[];
  externalModuleIndicator?: unknown;
  commonJsModuleIndicator?: unknown;
}

export interface Diagnostic {
  file?: SourceFile;
  start?: number;
  length?: number;
  code: number;
  category: number;
  messageText: unknown;
}

export interface ParsedConfig {
  options: object;
  fileNames: string[];
  projectReferences?: object[];
}

export type GetSourceFile = (path: string, format: { impliedNodeFormat?: number }) => SourceFile | undefined;

type Diagnose = (file?: SourceFile) => Diagnostic[];

export interface Program {
  getSourceFile: (path: string) => SourceFile;
  getSourceFiles: () => SourceFile[];
  getCompilerOptions: () => { declaration?: boolean; composite?: boolean };
  isSourceFileFromExternalLibrary: (file: SourceFile) => boolean;
  getTypeChecker: () => {
    getEmitResolver: (file: SourceFile) => object;
    getSymbolAtLocation: (
      node: object,
    ) => { declarations?: { getSourceFile: () => SourceFile }[] } | undefined;
  };
  emit: (
    file: SourceFile,
    write: (name: string, text: string) => void,
    cancellation: undefined,
    onlyDeclarations: true,
    transformers: undefined,
    despiteOptions: true,
  ) => { diagnostics: Diagnostic[] };
  getSyntacticDiagnostics: Diagnose;
  getSemanticDiagnostics: Diagnose;
  getDeclarationDiagnostics: Diagnose;
  getConfigFileParsingDiagnostics: Diagnose;
  getOptionsDiagnostics: Diagnose;
  getGlobalDiagnostics: Diagnose;
}

export interface Api {
  sys: { useCaseSensitiveFileNames: boolean };
  JSDocParsingMode?: { ParseForTypeErrors: number };
  factory: object;
  transformDeclarations: object;
  transformNodes: (...args: unknown[]) => { transformed: SourceFile[]; diagnostics: Diagnostic[] };
  createPrinter: (options: object) => { printFile: (file: SourceFile) => string };
  matchFiles: (...args: unknown[]) => string[];
  createDocumentRegistry: () => { getKeyForCompilationSettings: (options: object) => string };
  createSourceFile: (path: string, text: string, format: object) => SourceFile;
  createCompilerHost: (options: object) => object;
  createProgram: (settings: object) => Program;
  getParsedCommandLineOfConfigFile: (
    path: string,
    overruled: object | undefined,
    host: object,
  ) => ParsedConfig | undefined;
  getConfigFileParsingDiagnostics: (config: ParsedConfig) => Diagnostic[];
  flattenDiagnosticMessageText: (message: unknown, newLine: string) => string;
}
