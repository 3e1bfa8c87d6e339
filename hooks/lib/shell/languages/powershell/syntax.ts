/** As much of PowerShell's grammar as it takes to find every command and its arguments. */

export type Expression =
  /** `bare` text had no quotes, so it may name a command or be a native program's glob. */
  | { type: "text"; text: string; bare?: boolean }
  | { type: "template"; parts: Expression[] }
  /** In lower case, with its drive: `env:temp`. A splat is `@name`. */
  | { type: "variable"; name: string; splat?: boolean }
  /** `-Name` or `-Name:value` */
  | { type: "parameter"; name: string; value?: Expression }
  | { type: "list"; items: Expression[] }
  /** `(...)`, `$(...)` or `@(...)` */
  | { type: "group"; body: Statement[] }
  | { type: "block"; body: Statement[] }
  | { type: "table"; entries: [key: Expression, value: Statement][] }
  | { type: "class"; name: string }
  /** A property, or with `args` a method call. */
  | { type: "member"; owner: Expression; name: string; args?: Expression[] }
  /** Operators in lower case, in the order written: precedence is not worked out. */
  | { type: "operation"; operands: Expression[]; operators: string[] };

export interface Redirection {
  append: boolean;
  errorsOnly: boolean;
  target: Expression;
}

export type Stage = { redirections: Redirection[] } & (
  { type: "command"; name: Expression; args: Expression[] } | { type: "value"; value: Expression }
);

export type Statement =
  /** `after` is the `&&` or `||` that joins it to the statement before. */
  | { type: "pipeline"; stages: Stage[]; after?: string }
  | { type: "assignment"; target: Expression; operator: string; value: Statement }
  | { type: "foreach"; variable: string; source: Statement; body: Statement[] }
  | { type: "function"; name: string; body: Statement[] }
  /** A `param(...)` list, or the one after a function's name. */
  | { type: "parameters"; declarations: { name: string; fallback?: Expression }[] }
  /** `if`, `while`, `try` and the like: the heads always run, and each branch may. */
  | { type: "control"; keyword: string; heads: Statement[]; branches: Statement[][] };
