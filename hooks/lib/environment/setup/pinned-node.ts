import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { readPackageJson } from "../../project/package-manager.ts";
import { ignoringErrors } from "../../system/errors.ts";
import { readSmallText } from "../../system/files.ts";
import { homeFolder } from "../../system/paths.ts";

const MISE_FILES = ["mise.local.toml", ".mise.local.toml", "mise.toml", ".mise.toml", ".config/mise.toml"];
/** `"20"`, `["20", "18"]` or `{ version = "20" }`. */
const MISE_NODE = /^[ \t]*node(?:js)?\s*=[^"'#]*["']([^"']+)/m;

/** Where nvm, fnm, Volta, asdf, mise, nodenv and n keep a folder for each version. */
function stores(home: string, nvm: string): string[] {
  const { env } = process;
  const data = env.XDG_DATA_HOME ?? join(home, ".local/share");
  const fnm = [
    env.FNM_DIR,
    join(data, "fnm"),
    join(home, "Library/Application Support/fnm"),
    join(home, ".fnm"),
  ];
  return [
    join(nvm, "versions/node"),
    ...fnm.flatMap((folder) => (folder ? join(folder, "node-versions") : [])),
    join(env.VOLTA_HOME ?? join(home, ".volta"), "tools/image/node"),
    join(env.ASDF_DATA_DIR ?? join(home, ".asdf"), "installs/nodejs"),
    join(env.MISE_DATA_DIR ?? join(data, "mise"), "installs/node"),
    join(env.NODENV_ROOT ?? join(home, ".nodenv"), "versions"),
    join(env.N_PREFIX ?? "/usr/local", "n/versions/node"),
  ];
}

function pinOf(project: string, nvm: string): string | undefined {
  const find = (file: string, pattern: RegExp): string | undefined =>
    pattern.exec(readSmallText(file) ?? "")?.[1];
  const inProject = (name: string, pattern = /^\s*([^\s#]+)/m): string | undefined =>
    find(join(project, name), pattern);
  const pin =
    inProject(".nvmrc") ??
    inProject(".node-version") ??
    inProject(".tool-versions", /^node(?:js)?\s+(\S+)/m) ??
    MISE_FILES.map((name) => inProject(name, MISE_NODE)).find(Boolean) ??
    String((readPackageJson(project)?.volta as { node?: unknown } | undefined)?.node);
  const named = /^lts\/\w+$/.test(pin) ? find(join(nvm, "alias", pin), /(v\d+)/) : pin;
  return /^v?(\d+(?:\.\d+){0,2})(?:\.x)*$/.exec(named ?? "")?.[1];
}

/** The version of Node that the project pins, and the folder of the newest program on this machine that fits. */
export function pinnedNode(project: string): { version?: string; folder?: string; isMissing?: boolean } {
  const home = homeFolder() ?? "/";
  const nvm = process.env.NVM_DIR ?? join(home, ".nvm");
  const version = pinOf(project, nvm);
  if (!version) return {};
  const fits = (name: string): boolean => `${name.replace(/^v/, "")}.`.startsWith(`${version}.`);
  const folder = stores(home, nvm)
    .flatMap((store) =>
      (ignoringErrors(() => readdirSync(store)) ?? []).filter(fits).map((name) => ({ store, name })),
    )
    .sort((a, b) => b.name.replace(/^v/, "").localeCompare(a.name.replace(/^v/, ""), "en", { numeric: true }))
    .flatMap(({ store, name }) => ["bin", "installation/bin"].map((below) => join(store, name, below)))
    .find((each) => existsSync(join(each, "node")));
  return { version, folder, isMissing: !folder && !fits(process.version) };
}
