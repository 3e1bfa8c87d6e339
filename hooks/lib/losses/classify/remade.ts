/** What a build, an install or a test run makes again. Names are relative, with forward slashes. */
import { ignoringErrors } from "../../system/errors.ts";
import { readStart } from "../../system/files.ts";
import { realStats } from "../../shell/real-disk.ts";
import { isInPackageFolder, isWorkFolder } from "../../shell/tool-folders.ts";
import { names } from "../../shell/words.ts";

/** Nobody keeps their own work in these, so git need not be asked. */
const ALWAYS_REMADE = /(^|\/)(node_modules|__pycache__|\.DS_Store)(\/|$)|\.py[co]$/;

const CACHES =
  names(`.cache .next .nuxt .output .svelte-kit .astro .angular .docusaurus .expo .turbo .nx .vite .vitest
  .parcel-cache .swc .rollup.cache .sass-cache .nyc_output .pnpm-store .pytest_cache .mypy_cache .ruff_cache .hypothesis
  .tox .nox .eggs .venv venv .gradle .dart_tool .terraform .serverless .aws-sam .stack-work .zig-cache .build
  .ipynb_checkpoints .jekyll-cache bower_components htmlcov storybook-static playwright-report test-results cdk.out
  .elixir_ls .bloop .bsp .metals .cpcache .godot .direnv dbt_packages DerivedData CMakeFiles zig-out dist-newstyle
  .react-router .tanstack .vinxi .nitro .open-next .contentlayer .content-collections .velite .wxt .plasmo .quasar
  .wireit .tshy .stryker-tmp .vscode-test blob-report .cxx .kotlin .pytype .pyre cython_debug`);
/** Output even where nobody has told git to ignore it. */
const OUTPUT = names("dist coverage");
/** Output when git ignores it, or when there is no git to ask. */
const LIKELY_OUTPUT = names("build out target obj _build _site");
/** Output only when git ignores it. */
const IGNORED_OUTPUT = names(`bin lib es esm cjs umd types typings tmp temp .tmp .temp log logs
  generated __generated__ gen bundle release Release Debug reports artifacts output staticfiles .yarn
  styled-system paraglide ephemeral`);
/** So are these, except where they hold what an app's users have sent: `public/uploads`, `storage/app/public`. */
const SERVED = names("site public www");
const USERS_FILES = /(^|\/)(uploads?|storage|media|attachments|files|system)(\/|$)/;

const SCRATCH_FILE =
  /\.(log(\.\d+)?|tmp|temp|pid|sw[op]|orig|rej|tsbuildinfo|o|class|lcov)$|~$|^(\.(eslint|stylelint|prettier)cache|\.coverage(\..*)?|coverage\.xml|(c|cover|coverage|cpu|mem)\.(out|p?prof)|nohup\.out|erl_crash\.dump|Thumbs\.db|a\.out|CMakeCache\.txt)$/;
const LOCKFILE =
  /^(package-lock\.json|pnpm-lock\.yaml|go\.sum|(yarn|bun|Cargo|poetry|uv|Gemfile|composer|Pipfile|Podfile|pubspec|mix|deno)\.lockb?)$/;
const BUILT_FILE =
  /\.(map|d\.[cm]?ts|min\.(js|css)|a|so|dylib|dll|exe|obj|lib|pdb|d|jar|war|whl|egg|tgz|vsix|wasm|node|beam|mo|aux|toc|bbl|blg|fls|fdb_latexmk|synctex\.gz|out|test|prof|cache|gcda|gcno|cpuprofile)$|[._](gen|generated|pb2?)\.\w+$|^(junit\.xml|.*tfplan|\.pnp\..*)$/;
const DATA_FILE =
  /^\.env(\.(?!example|sample).*)?$|\.(sqlite3?|db|duckdb|rdb|tfstate|pem|key|keystore|jks|p12|ckpt|safetensors|pt)$/;
const SOURCE_OF: Record<string, string[]> = {
  js: ["ts", "tsx"],
  mjs: ["mts"],
  cjs: ["cts"],
  css: ["scss", "less"],
  pdf: ["tex"],
};

export type GitState = "uncommitted" | "untracked" | "ignored" | "unversioned";

export function isAlwaysRemade(name: string): boolean {
  return ALWAYS_REMADE.test(name);
}

export function isCache(name: string): boolean {
  return (
    isAlwaysRemade(name) ||
    name.split("/").some((part) => CACHES.includes(part) || /\.(egg-info|dSYM)$/.test(part))
  );
}

/** Some tools leave a mark in or beside the folders that they fill. */
export function isMarkedAsCache(folder: string): boolean {
  const has = (name: string): boolean => realStats(`${folder}/${name}`) !== undefined;
  const isBuildFolder = has("CMakeCache.txt") && !has("CMakeLists.txt");
  return !has(".git") && (has("CACHEDIR.TAG") || has("pyvenv.cfg") || isBuildFolder || isWorkFolder(folder));
}

/** Whether the path is, or lies in, a folder of build output. */
export function isOutput(name: string, gitState: GitState): boolean {
  if (gitState === "ignored" && isInPackageFolder(name)) return true;
  return name.split("/").some((part) => {
    if (OUTPUT.includes(part)) return true;
    if (gitState === "untracked") return false;
    return (
      LIKELY_OUTPUT.includes(part) ||
      (gitState === "ignored" &&
        (IGNORED_OUTPUT.includes(part) ||
          (SERVED.includes(part) && !USERS_FILES.test(name)) ||
          /^(dist|(cmake-)?build|out|bazel)[-_]|[-_.](dist|build)$|[Cc]ache$/.test(part)))
    );
  });
}

export function isDataFile(fileName: string): boolean {
  return DATA_FILE.test(fileName) && fileName !== "Thumbs.db" && fileName !== "debug.keystore";
}

function isCompiledProgram(path: string): boolean {
  return ["7f454c46", "cffaedfe"].includes(ignoringErrors(() => readStart(path, 4).toString("hex")) ?? "");
}

function hasSourceBeside(path: string): boolean {
  const [, stem, extension = ""] = /^(.*)\.([a-z]+)$/.exec(path) ?? [];
  return (
    Object.hasOwn(SOURCE_OF, extension) &&
    SOURCE_OF[extension]!.some((source) => realStats(`${stem}.${source}`))
  );
}

export function isRemadeFile(path: string, name: string, gitState: GitState): boolean {
  const fileName = name.slice(name.lastIndexOf("/") + 1);
  if (LOCKFILE.test(fileName) || isAlwaysRemade(name)) return true;
  if (gitState === "uncommitted") return false;
  if (isCache(name) || SCRATCH_FILE.test(fileName)) return true;
  if (isDataFile(fileName)) return false;
  if (isOutput(name.slice(0, -fileName.length), gitState) || isCompiledProgram(path)) return true;
  return gitState === "ignored" && (BUILT_FILE.test(fileName) || hasSourceBeside(path));
}
