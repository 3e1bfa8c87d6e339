import * as jsonc from "jsonc-parser";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import * as parse5 from "parse5";
import * as unbash from "unbash";
import { expect, test } from "vitest";
import * as yaml from "yaml";
import { minifyParser } from "../../scripts/build/parsers.ts";
import { repository, workspace } from "../support/workspace.ts";

async function load(name) {
  const { code } = await minifyParser(name);
  const require = createRequire(`${repository}/node_modules/${name}/`);
  const text = code.replace(/"(entities\/\w+)"/g, (_, id) => `"${pathToFileURL(require.resolve(id)).href}"`);
  return import(pathToFileURL(workspace({ "a.mjs": text }, { git: false }).path("a.mjs")).href);
}

/** On each beginning of the text, so that the errors are compared too. */
async function compare(name, original, text, read) {
  const minified = await load(name);
  for (let end = 1; end <= text.length; end++)
    expect(read(minified, text.slice(0, end))).toEqual(read(original, text.slice(0, end)));
}

test.for(["jsonc-parser", "parse5", "unbash", "yaml"] as const)(
  "%s keeps the names of built-in members",
  async (name) => {
    const types = [
      Object,
      Function,
      Array,
      String,
      Number,
      RegExp,
      Map,
      Set,
      Date,
      Error,
      Symbol,
      Uint8Array,
      Promise,
    ];
    const objects = [
      ...types,
      ...types.map((type) => type.prototype),
      Math,
      JSON,
      [].values(),
      /a/.exec("a"),
      /a/,
    ];
    const { renamed } = await minifyParser(name);
    expect(renamed.length).toBeGreaterThan(5);
    expect(renamed.filter((member) => objects.some((object) => member in object))).toEqual([]);
  },
);

test("the minified unbash reads a script as the package does", async () => {
  const script = String.raw`f() { local -a x=([0]=a "$b") 2>&1 {fd}<in; }; for ((i = 0; i < n; i++)); do :; done
case $1 in a|@(b|c)*) cat <<-E <(ls) ;& *) [[ ! -f ~/x{1..3} && $y =~ ^(a)$ ]] ;; esac
	$HOME $((1 + 2)) $'\x41'
	E
select s in a*[b-c]?; do coproc c { time ! a | b & }; done; until (x); do if a; then b; elif c; then d; fi; done`;
  // Without the insides of wildcards and arithmetic, which the minified one leaves as text.
  const read = ({ parse, forEachChild }: typeof unbash, text: string) => {
    const tree = (node) => {
      const children = [];
      forEachChild(node, (child) => void children.push(...tree(child)));
      if (/^(Glob|Literal|Arithmetic(Word|Binary|Unary|Group|Ternary))$/.test(node.type)) return children;
      const fields = [node.pos, node.end, node.text, node.operator, node.errors, String(node.value)];
      return [[node.type, fields, children]];
    };
    return tree(parse(text));
  };
  await compare("unbash", unbash, script, read);
});

test.for([
  "echo $((1 + $(a 1) * `b 2`))",
  "((x[$(a 1)] = ${y:-$(b 2)}))",
  'for ((i = "$(a 1)"; i < 2; i += $(($(b 2))))) { :; }',
  // Bash runs these too, since single quotes mean nothing in arithmetic.
  "echo $(('$(a 1)' +\\\n $[$(b 2)]))",
  "ls [$(a 1)]*?`b 2`",
])("the minified unbash finds the commands inside %j", async (script) => {
  const { parse, forEachChild } = await load("unbash");
  const found = [];
  const visit = (node) => {
    if (node.type === "Command") found.push(script.slice(node.pos, node.end));
    forEachChild(node, visit);
  };
  visit(parse(script));
  expect(found).toEqual(expect.arrayContaining(["a 1", "b 2"]));
});

test("the minified jsonc-parser reads options as the package does", async () => {
  const text = '// a\n{"b": [1, -2.5e3, true, null,], /* c */ "d": {"e": "\\u0041\\n"}, "f" 1, g: []}';
  await compare("jsonc-parser", jsonc, text, ({ parse }, each) => {
    const errors = [];
    return [parse(each, errors, { allowTrailingComma: true, allowEmptyContent: true }), errors];
  });
});

test("the minified parse5 reads a page as the package does", async () => {
  const page = `<!DOCTYPE html PUBLIC "a"><title>&lt;a</title><script><!--<script>--></script><body a=b a='&amp;c'>\r
<p><b><i>x</b>y</i>&notin;&#x1F600;&#0;&noti<table>z<tr><td><select><option>a</table><template><td>b</template>
<svg x=1><![CDATA[c]]><foreignObject><li>d</svg><math><mi>e</math><textarea>\nf</textarea><a><a></p></br><!-g`;
  await compare("parse5", parse5, page, ({ parse, defaultTreeAdapter: tree }, each) => {
    const document = parse(each);
    tree.insertText(document, "end");
    document.childNodes.unshift(tree.createTextNode("start"));
    return JSON.stringify(document, (key, value) => (key === "parentNode" ? value?.nodeName : value));
  });
});

test("the minified yaml reads and writes frontmatter as the package does", async () => {
  const text = `%YAML 1.1\n---\na: &b [1, "c\\n", {d: 'e'}] # f\n? g\n: *b\nh: |+\n  i\n\nj: >-\n  k\n  l\nm:\n  - !!str n\n  - o: [[p]]\n    q: "#r: 2027-01-02"\na: s\n...`;
  await compare("yaml", yaml, text, ({ parse, stringify }, each) => {
    try {
      const value = parse(each, { schema: "failsafe", logLevel: "error" });
      return [value, stringify({ value, each }, { lineWidth: 0, blockQuote: false })];
    } catch (error) {
      return error.message;
    }
  });
});
