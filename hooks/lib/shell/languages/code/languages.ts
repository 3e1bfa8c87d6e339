/** How each scripting language writes its comments and strings. Every pattern but `hole` is sticky. */

export interface Language {
  comment: RegExp;
  /** Its groups are a prefix, if the language has them, and the opening quote. */
  quote: RegExp;
  /** The code embedded in a string, in the first group that matches. */
  hole?: RegExp;
  interpolates?: (prefix: string, quote: string) => boolean;
  /** A regular expression literal, tried only where a value may start. */
  pattern?: RegExp;
  /** The operator that joins strings. */
  join: "+" | "." | "..";
  /** The words that start a function or an import. In another language they are ordinary names. */
  keywords: string[];
  /** Backticks run a shell command. */
  backticks?: boolean;
  /** A call needs no parentheses. */
  bareCalls?: boolean;
  /** Functions that do nothing to files, though in other languages they would. */
  harmless?: string[];
  /** Blocks are marked by indentation, and lists may be comprehensions. */
  indents?: boolean;
  /** Its branches and loops are followed. */
  blocks?: boolean;
}

const SLASHES = /\/(?:[^/\\\n[]|\\.|\[(?:[^\]\\\n]|\\.){0,200}\]){1,500}\/[a-z]*/y;
const unlessSingle = (_: string, quote: string): boolean => quote !== "'";

export const JAVASCRIPT: Language = {
  comment: /\/\/.*|\/\*[^]*?(?:\*\/|$)/y,
  // JSX text has apostrophes, as in "Don't".
  quote: /()(?!(?<!case|return)\b'[a-z]{1,2}[ <])(["'`])/y,
  hole: /\$\{([^{}]*)\}/g,
  interpolates: (_, quote) => quote === "`",
  pattern: SLASHES,
  join: "+",
  keywords: ["function"],
  blocks: true,
};

export const PYTHON: Language = {
  comment: /#.*/y,
  quote: /([rbfu]{0,2})("""|'''|["'])/iy,
  hole: /(?<!\{)\{([^{}]+)\}/g,
  interpolates: (prefix) => /f/i.test(prefix),
  join: "+",
  keywords: ["def", "lambda", "from"],
  indents: true,
  blocks: true,
};

export const RUBY: Language = {
  comment: /#.*/y,
  quote: /(%[wqQx](?=[^\w\s])|(?=["'`]))(.)/y,
  hole: /#\{([^{}]*)\}/g,
  interpolates: unlessSingle,
  pattern: SLASHES,
  join: "+",
  keywords: ["def", "lambda"],
  backticks: true,
  bareCalls: true,
};

export const PERL: Language = {
  comment: /(?<!\$)#.*/y,
  quote: /(q[qwx]?(?=[([{/|!])|(?=["'`]))(.)/y,
  hole: /(\$\w+(?:\{\w+\})?)/g,
  interpolates: (prefix, quote) => prefix !== "q" && quote !== "'",
  pattern: new RegExp(
    String.raw`(?:s|tr|y)([/|#!,])(?:(?:(?!\1)[^\\]|\\[^]){0,2000}\1){2}[a-z]*|s(?:\{[^{}]*\}){2}[a-z]*|m?${SLASHES.source}`,
    "y",
  ),
  join: ".",
  keywords: ["sub"],
  backticks: true,
  bareCalls: true,
};

export const PHP: Language = {
  comment: /(?:#|\/\/).*|\/\*[^]*?(?:\*\/|$)/y,
  quote: /()(["'`])/y,
  hole: /\{(\$[^{}]*)\}|(\$\w+)/g,
  interpolates: unlessSingle,
  join: ".",
  keywords: ["function"],
  backticks: true,
};

export const LUA: Language = { comment: /--.*/y, quote: /()(["'])/y, join: "..", keywords: ["function"] };

export const R: Language = { ...LUA, comment: /#.*/y, join: "+", harmless: ["rm", "remove"] };
