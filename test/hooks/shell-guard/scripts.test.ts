import { expect, test } from "vitest";
import { workspace } from "../../support/workspace.ts";
import { verdict } from "./verdict.ts";

const scripts = (entries) => ({ "package.json": { scripts: entries } });
const shell = (text) => ({ "x.sh": `#!/bin/sh\n${text}\n` });

test.for([
  ["pass", "bun test src/", scripts({ test: "bun test src/" })],
  ["pass", "npm test", scripts({ test: "bun test src/" })],
  ["pass", "bun run build", scripts({ build: "bun build a.ts --outdir dist" })],
  ["pass", "bun test", scripts({ test: "rm -r notes" })],
  ["ask", "bun run test", scripts({ test: "rm -r notes" })],
  ["ask", "yarn test", scripts({ test: "rm -r notes" })],
  ["ask", "pnpm build", scripts({ build: "rm -r notes" })],
  ["pass", "pnpm audit", scripts({ audit: "rm -r notes" })],
  ["ask", "pnpm version patch", scripts({ version: "rm -r notes" })],
  ["pass", "yarn a", scripts({ a: "yarn b --x", b: "yarn a --y" })],
  ["ask", "yarn a", scripts({ a: "yarn a --x; rm -r notes" })],
  ["ask", "yarn a", scripts({ a: "yarn wipe dist && yarn wipe notes", wipe: "rm -rf" })],
  ["pass", "make a", { Makefile: "a:\n\t$(MAKE) a N=$(N)x\n" }],
  ["ask", "make a D=dist", { Makefile: "a:\n\trm -rf $(D)\n\t$(MAKE) a D=notes\n" }],
  ["pass", "just a x", { justfile: "a n:\n  just a {{n}}x\n" }],
  ["pass", "sh x.sh a", shell('eval "sh x.sh $1x"')],
  ["ask", "sh x.sh a", shell("case $1 in a) sh x.sh b;; b) sh x.sh c;; c) rm -r notes;; esac")],
] as const)("%s: %s with %j", async ([expected, command, files]) => {
  const space = workspace(files);
  space.write({ "notes/a": "work" });
  expect(await verdict(space, command)).toBe(expected);
});

const python = (text) => ["python3 scripts/x.py", { "scripts/x.py": text }] as const;
const node = (text) => ["node scripts/x.js", { "scripts/x.js": text }] as const;
const subcommand = (args, text) =>
  [`python3 x.py ${args}`, { "x.py": `sub = p.add_subparsers(dest="cmd")\n${text}` }] as const;
const make = (text) => ["make", { Makefile: text }] as const;

/** Each asks with `notes` for DIR, which holds unsaved work, and passes with `docs`, which git has. */
const HELPERS = [
  python('Path("DIR/a").write_text("")'),
  python('subprocess.run(["git", "clean", "-fd", "."], cwd="DIR")'),
  python('ROOT: Path = Path(__file__).parent.parent\nOUT: str = "DIR"\nshutil.rmtree(ROOT / OUT)'),
  python('OUT = (\n    Path(__file__).parent.parent\n    / "DIR"\n)\nshutil.rmtree(OUT)'),
  python('os.chdir("DIR")\nfor f in glob.glob("*"):\n    os.remove(f)'),
  python('out = os.path.abspath("DIR")\nos.chdir("scripts")\nshutil.rmtree(out)'),
  python('old = []\nfor p in Path("DIR").iterdir():\n    old.append(p)\nfor p in old:\n    p.unlink()'),
  python('for p in sorted(Path("DIR").iterdir()):\n    p.unlink()'),
  python('for top, _, files in os.walk("DIR"):\n    for f in files:\n        os.remove(f"{top}/{f}")'),
  python('def log():\n    out = "dist"\nout = "DIR"\nlog()\nshutil.rmtree(out)'),
  python('shutil.copytree("template", "DIR", dirs_exist_ok=True)'),
  node('fs.cpSync("template", "DIR", { recursive: true });'),
  node('const old = [];\nold.push("DIR/a");\nold.forEach((f, i) => fs.unlinkSync(f));'),
  ["python3 x.py dist DIR", { "x.py": "for d in sys.argv[1:]:\n    shutil.rmtree(d)" }],
  ["python3 -m scripts.x", { "scripts/x.py": 'shutil.rmtree("DIR")' }],
  python('out = "dist" if os.getenv("X") else "DIR"\nshutil.rmtree(out)'),
  python('out = "DIR"\nif os.getenv("X"):\n    out = "dist"\nshutil.rmtree(out)'),
  python('source, out = "template", "DIR"\nshutil.rmtree(out)'),
  python('for a, b in [("template/a", "DIR/a"), ("x", "y")]:\n    shutil.move(a, b)'),
  python('def run(*words):\n    subprocess.run(words)\nrun("git", "clean", "-f", "DIR")'),
  python('def reset(path: str = "DIR/a") -> None:\n    os.remove(path)\nreset()'),
  python('for d in ["notes", "docs"]:\n    if d not in {"DIR"}:\n        continue\n    shutil.rmtree(d)'),
  python(
    'if "DIR" == "notes":\n    if x:\n        exit(1)\n    returned = 1\nelse:\n    exit(1)\nshutil.rmtree("notes")',
  ),
  node('const at = (name) => `DIR/${name}`;\nfs.rmSync(at("a"));'),
  node('for (const { to } of [{ to: "dist" }, { to: "DIR" }]) fs.rmSync(to, { recursive: true });'),
  [
    "node x.js --DIR",
    { "x.js": 'if (process.argv.includes("--docs")) process.exit();\nfs.rmSync("notes/a");' },
  ],
  python(
    'for old in Path("DIR").iterdir():\n    new = old.with_name("a")\n    Path("template/a").rename(new)',
  ),
  python('new = "DIR/a"\nos.rename("template/a", new)'),
  python('def wipe(d):\n    shutil.rmtree(d)\nlist(pool.map(wipe, ["dist", "DIR"]))'),
  python('out = "DIR" if len(sys.argv) > 1 else "dist"\nshutil.rmtree(out)'),
  python('d = "DIR"\nprint([d for d in ["notes", "docs"]])\nshutil.rmtree(d)'),
  python('cfg = {"out": "dist"}\ncfg["out"] = "DIR"\nshutil.rmtree(cfg["out"])'),
  python('old = []\nif ask():\n    old += ["DIR"]\nfor d in old:\n    shutil.rmtree(d)'),
  python('os.system("tool")\nfor f in os.listdir("DIR"):\n    shutil.rmtree(os.path.join("DIR", f))'),
  node(
    'const files: Record<string, string> = { "DIR/a": "" };\nfor (const [f] of Object.entries(files)) fs.rmSync(f);',
  ),
  python(
    'def wipe(d):\n    for f in os.listdir(d):\n        p = f"{d}/{f}"\n        if os.path.isdir(p):\n            wipe(p)\n        shutil.rmtree(p)\nos.system("tool")\nwipe("DIR")',
  ),
  node('for (const { out: dir } of [{ out: "DIR" }]) fs.rmSync(dir, { recursive: true });'),
  node('const d = "dist";\n["DIR"].forEach((d) => n > 2 && fs.rmSync(d, { recursive: true }));'),
  node('const d = "DIR";\n["notes", "docs"].forEach((d) => log(d));\nfs.rmSync(d, { recursive: true });'),
  node('for (const { name } of fs.readdirSync("DIR", { withFileTypes: true })) fs.rmSync(`DIR/${name}`);'),
  node(`const a = <p>Don't</p>; fs.rmSync("DIR/a");`),
  node(`const a = <p>The users' 5" disks</p>;\nfs.rmSync("DIR/a");`),
  node('const a = "one\\\r\ntwo"; fs.rmSync("DIR/a");'),
  ["python3 x.py --out DIR", { "x.py": 'p.add_argument("--out")\nshutil.rmtree(p.parse_args().out)' }],
  python(
    'for f in subprocess.check_output(["git", "ls-files", "--others", "DIR"], text=True).splitlines():\n    os.remove(f)',
  ),
  python(
    'r = subprocess.run(["git", "ls-files", "-oz", "DIR"])\nfor f in r.stdout.decode().split("\\0"):\n    Path(f).unlink()',
  ),
  node('for (const f of execSync("git ls-files -o DIR").toString().trim().split("\\n")) fs.unlinkSync(f);'),
  make("OLD := $(wildcard DIR/*)\nclean:\n\trm -f $(OLD)\n"),
  make("ROOT := $(shell pwd)\nclean:\n\trm -rf $(ROOT)/DIR\n"),
  make("a: $(shell find b -type f)\n\trm -r DIR\nb:\n\trm -r notes\n"),
  [
    "sh x.sh -v --out DIR",
    shell('while [ $# -gt 0 ]; do case $1 in --out) out=$2; shift;; esac; shift; done; rm -r "$out"'),
  ],
  [
    "sh x.sh DIR",
    shell('out=dist; while (( $# )); do case $1 in ?*) out=$1; shift;; esac; done; rm -r "$out"'),
  ],
] as const;

const WIPE = 'shutil.rmtree("notes")';
const REMOVE = 'fs.rmSync("notes", { recursive: true })';

test.for([
  python(
    'all = os.listdir("notes")\nfor f in all:\n    if f not in all[1:]:\n        os.remove(f"notes/{f}")',
  ),
  python(`keep = ["a"]\nkeep.remove("a")\nif "a" not in keep:\n    ${WIPE}`),
  python(`step = "a"\nwhile True:\n    if step == "b":\n        ${WIPE}\n    step = "b"`),
  python(`mode = None\nif ask():\n    mode = "keep"\nif mode != "keep":\n    ${WIPE}`),
  python(`def run(self, mode="keep"):\n    if mode == "wipe":\n        ${WIPE}\nA().run("wipe")`),
  python(`def run(self):\n    ${WIPE}\nif "-n" in sys.argv:\n    c.run()\nelse:\n    c.run()`),
  python('for d in ["notes", "dist"]:\n    if os.path.isdir(d):\n        break\nshutil.rmtree(d)'),
  python('for f in os.listdir("notes"):\n    if f.strip("a") == "":\n        os.remove(f"notes/{f}")'),
  python(`os.system("tool")\nif os.path.exists("scripts"):\n    sys.exit()\n${WIPE}`),
  python(`p.add_argument("-y", action="store_true", default=True)\nif p.parse_args().y:\n    ${WIPE}`),
  node(`const o = { mode: "list" };\nif (ask()) o.mode = "wipe";\nif (o.mode === "wipe") ${REMOVE};`),
  node(`let m;\nswitch (ask()) { case 1: m = "keep"; }\nif (m !== "keep") ${REMOVE};`),
  node(`for (const x of ["a"]) if (x === "a") continue;\n${REMOVE};`),
  node(`main();\nif (!process.argv.includes("-x")) process.exit();\nfunction main() { ${REMOVE} }`),
  node(`while (true) if (fs.existsSync("notes")) break;\n${REMOVE};`),
  node(`while (true)\n  if (fs.existsSync("notes")) break;\n${REMOVE};`),
  node(`if (ask()) if ("a" === "a") process.exit();\n${REMOVE};`),
  node(`if ("a" === "b") while (ask()) { log() } ${REMOVE};`),
  node(`let m = "keep";\n({ m } = ask());\nif (m === "wipe") ${REMOVE};`),
  node(`let m = "keep";\nwhile (ask()) {\n  if (m === "wipe") ${REMOVE};\n  [m, n] = ask();\n}`),
  node(`const d = "a";\n["b"].forEach((d) => log(d));\nif (d === "a") ${REMOVE};`),
  python(`os.system("tool")\nfor f in os.listdir("scripts"):\n    if f == "done":\n        ${WIPE}`),
  python(`os.mkdir("lock")\nos.rmdir("lock")\nif not os.path.exists("lock"):\n    ${WIPE}`),
  python(`os.mkdir("lock")\nos.rmdir("lock")\nif not os.path.isdir("lock"):\n    ${WIPE}`),
  python(`def run(m):\n    if m == "a":\n        return\n    ${WIPE}\nrun("a")\natexit.register(run, "b")`),
  python(`a = ["x"]\n${"a += a\n".repeat(60)}${WIPE}`),
  node(`if ("a" === "b") if (ask()) { log() } else { process.exit() }\n${REMOVE};`),
  node('const { out } = { out: "dist", ...ask() };\nfs.rmSync(out, { recursive: true });'),
  python(`keep = ("a", "b")\nmore = keep\nmore += ("c", "d")\nif "c" not in keep:\n    ${WIPE}`),
  python(`if "ab".startswith("b", 1):\n    ${WIPE}`),
  python(`class C:\n    mode = "keep"\nc = C(mode=ask())\nif c.mode != "keep":\n    ${WIPE}`),
  python(`class C:\n    if ask():\n        ${WIPE}`),
  python('cfg = json.load(open("package.json"))\ncfg.update(ask())\nshutil.rmtree(cfg["name"])'),
  subcommand(
    "",
    `def wipe(a):\n    ${WIPE}\nsub.add_parser("x").set_defaults(func=wipe)\nsys.argv.append("x")\na = p.parse_args()\na.func(a)`,
  ),
  subcommand(
    "rm notes",
    'both = argparse.ArgumentParser()\nboth.add_argument("a")\np = argparse.ArgumentParser()\nsub.add_parser("ls", parents=[both])\nsub.add_parser("rm").add_argument("b")\nshutil.rmtree(p.parse_args().b)',
  ),
  subcommand(
    "",
    `def wipe(a):\n    ${WIPE}\nsub.add_parser("x").set_defaults(func=wipe)\np.parse_args(["x"])`,
  ),
  python('for f in os.popen("git ls-files -o notes").read().split():\n    os.remove(f)'),
  node(
    'for (const f of spawnSync("git", ["ls-files", "-o", "notes"]).stdout.split(/\\r?\\n/)) fs.rmSync(f);',
  ),
  subcommand("$CMD", `def wipe(a):\n    ${WIPE}\nsub.add_parser("x").set_defaults(func=wipe)`),
  [`python3 -c 'if "-f" in sys.argv: ${WIPE}' -f`, {}],
  [`echo 'if (process.argv.slice(2).includes("-f")) ${REMOVE}' | node - -f`, {}],
] as const)("a branch that may run is read: %s with %j", async ([command, files]) => {
  const space = workspace();
  space.write({ "notes/a": "work", ...files });
  expect(await verdict(space, command)).toBe("ask");
});

test.for(HELPERS)("follows %s with %j", async ([command, files]) => {
  const space = workspace({ "docs/a": "saved", "template/a": "new" });
  space.write({ "notes/a": "work" });
  for (const [folder, expected] of Object.entries({ notes: "ask", docs: "pass" })) {
    space.write(JSON.parse(JSON.stringify(files).replaceAll("DIR", folder)));
    expect(await verdict(space, command.replace("DIR", folder)), folder).toBe(expected);
  }
});

test.for([
  python(
    'for f in os.listdir("notes"):\n    if os.path.splitext(f)[1] == ".END":\n        os.remove(f"notes/{f}")',
  ),
  ...['path.extname(f) === ".END"', 'f.endsWith(".END")', "/\\.(END|jsx?)$/.test(f)"].map((chosen) =>
    node(
      `const all = fs.readdirSync("notes").map((f) => path.join("notes", f));\nall.filter((f) => ${chosen}).forEach((f) => fs.rmSync(f));`,
    ),
  ),
] as const)("files are chosen by their ending: %s with %j", async ([command, files]) => {
  const space = workspace({ "notes/a.bak": "saved" });
  space.write({ "notes/a.md": "work" });
  for (const [ending, expected] of Object.entries({ md: "ask", bak: "pass" })) {
    space.write(JSON.parse(JSON.stringify(files).replaceAll("END", ending)));
    expect(await verdict(space, command), ending).toBe(expected);
  }
});

test("a stream that appends loses nothing", async () => {
  const space = workspace();
  space.write({ "notes/a": "work" });
  expect(await verdict(space, `node -e 'fs.createWriteStream("notes/a", { flags: "a" })'`)).toBe("pass");
});

test.for([
  'wipe("DIR");\nfunction wipe(folder) { fs.rmSync(folder, { recursive: true }); }\nwipe("build");',
  'function main() {\n  wipe("DIR");\n  function wipe(folder) { fs.rmSync(folder, { recursive: true }); }\n}\nmain();',
])("a function is followed from above its declaration: %j", async (text) => {
  const space = workspace({ "docs/a": "saved" });
  space.write({ "notes/a": "work" });
  for (const [folder, expected] of Object.entries({ notes: "ask", docs: "pass" })) {
    const [command, files] = node(text.replace("DIR", folder));
    space.write(files);
    expect(await verdict(space, command), folder).toBe(expected);
  }
});

test.for([
  'main();\nconst file = "DIR/a";\nasync function main() { await ready; fs.unlinkSync(file); }',
  "function size() { return'a lot' }; fs.unlinkSync('DIR/a')",
])("a script's target is still known in %j", async (text) => {
  const space = workspace({ "docs/a": "saved" });
  space.write({ "notes/a": "work" });
  for (const [folder, expected] of Object.entries({ notes: "ask", docs: "pass" })) {
    const [command, files] = node(text.replace("DIR", folder));
    space.write(files);
    expect(await verdict(space, command), folder).toBe(expected);
  }
});
