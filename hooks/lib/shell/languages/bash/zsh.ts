/** The forms that only zsh has, which is what the client runs on a Mac. They are put in Bash's terms. */
import { posix } from "node:path";
import { parentOf } from "../../locate.ts";
import type { Surroundings } from "../../pass.ts";
import { isKnown, UNKNOWN } from "../../words.ts";

/** Quoted text, and a heredoc from the end of its first line. */
const TEXT = /('[^']*'|\\.|\n(?<=<<-? ?['"\\]?(\w+)\b.{0,200}\n)[^]*?(?:^\t*\2$|$(?![^])))/gm;
const MODIFIERS: Record<string, (path: string) => string> = {
  h: parentOf,
  t: (path) => posix.basename(path),
  r: (path) => path.replace(/\.[^./]*$/, ""),
  e: (path) => posix.extname(path).slice(1),
};

export function startsZsh(text: string, { parent }: Surroundings): boolean {
  if (parent) return parent.name === "zsh" || /^(?:set -e\n)?#!.*\bzsh\b/.test(text);
  return (process.env.CLAUDE_CODE_SHELL ?? process.env.SHELL ?? "").endsWith("zsh");
}

function outsideText(source: string, change: (code: string) => string): string {
  // Splitting gives code, then the pattern's two groups, and so on.
  return source
    .split(TEXT)
    .map((piece, index) => (index % 3 === 0 ? change(piece) : index % 3 === 1 ? piece : ""))
    .join("");
}

/** What Bash would accept and misread: `>! file`, `$file:h`, `$list[1]`, `<1-9>` and `^name`. */
export function withoutLookalikes(source: string, isZsh: boolean): string {
  if (/\bsetopt +extended_?glob/i.test(source))
    source = outsideText(source, (code) => code.replace(/(?<=[ /])\^([\w.*?-]+)/g, "!($1)"));
  if (!/>!|\d>|\$\w+[:[]/.test(source)) return source;
  return outsideText(source, (code) =>
    code
      .replace(/<\d+-\d+>/g, "*")
      .replace(/([>&]?)>!(?=[ \w./~$"]|$)/g, (_, start: string) => (start ? `${start}>` : ">|"))
      .replace(/\$([a-z_]\w*(?:\[[-\d,]+\])?(?::[htreaA]\b)*)/gi, (all, name: string) =>
        name.includes(":") || (isZsh && name.includes("[")) ? `\${${name}}` : all,
      ),
  );
}

/** What Bash would refuse: `=(...)`, a short loop, and a group or qualifiers in a glob. */
export function withoutZshSyntax(source: string): string {
  return outsideText(source, (code) =>
    code
      .replace(/(?<=\s)=\(/g, "<(")
      .replace(
        /\bfor (\w+) (?:\(((?:[^()\n]|\([^()\n]*\))*)\)|in ([^;\n]*);) *(?! |;|do\b)(?:\{([^{}]*)\}|([^;\n]+))/g,
        "for $1 in $2$3; do $4$5\ndone",
      )
      .replace(/\bfor (\w+) \(((?:[^()\n]|\([^()\n]*\))*)\)/g, "for $1 in $2")
      .replace(/(?<=[\w./\]}"-])\((?=[^\s()]+\))|(?<=\w )\((?=[^\s()|]+\|[^\s()]+\))/g, "@("),
  );
}

/** `${file:h}`. Undefined if `text` has no modifiers. */
export function modified(text: string, values: string[]): string[] | undefined {
  const letters = /((?::[htre])+)\}$/.exec(text)?.[1]?.split(":").slice(1);
  return letters?.reduce(
    (all, letter) => all.map((path) => (isKnown(path) ? MODIFIERS[letter]!(path) : UNKNOWN)),
    values,
  );
}

/** `*(.)` is the pattern `*` and the qualifier `.`. */
export function splitQualifiers(field: string): [pattern: string, qualifiers: string] {
  const [, pattern, qualifiers] = /^(.*(?<!\\)[*?@])\(([^|()]+)\)$/s.exec(field) ?? [];
  return pattern ? [pattern.replace(/@$/, ""), qualifiers!] : [field, ""];
}
