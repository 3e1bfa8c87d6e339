/** The few pieces of code that a day needs, as untidy as a model may write them. */
export interface Language {
  extension: string;
  /** A function of `cents`. */
  define: (name: string, result: string) => string;
  use: (name: string, module: string) => string;
  test: (name: string, module: string, result: number) => string;
  comment: string;
  /** A statement that the linter objects to, and the rule. */
  lapse: { code: string; rule: string };
  /** How a name that does not exist, and one that is not used, are reported. */
  unknownName: string;
  unusedName: string;
  /** What is said of a source file outside the source folders. */
  looseFile: RegExp;
}

export const TYPESCRIPT: Language = {
  extension: "ts",
  define: (name, result) => `export function ${name}(cents:number):number {\n    return ${result}\n}\n`,
  use: (name, module) => `import {${name}} from "${module}"\n`,
  test: (name, module, result) =>
    `import {expect,test} from "vitest"\n${TYPESCRIPT.use(name, module)}\n` +
    `test("${name}", () => { expect(${name}(100)).toBe(${result}) })\n`,
  comment: "//",
  lapse: { code: "debugger;", rule: "no-debugger" },
  unknownName: "TS2304",
  unusedName: "(?:TS6133|no-unused-vars)",
  looseFile: /Not type-checked/,
};
