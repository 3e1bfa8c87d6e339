import { basename } from "node:path";

const REWRITTEN_BY: Record<string, string> = {
  "package-lock.json": "npm install",
  "npm-shrinkwrap.json": "npm install",
  "yarn.lock": "yarn install",
  "pnpm-lock.yaml": "pnpm install",
  "bun.lock": "bun install",
  "bun.lockb": "bun install",
  "deno.lock": "deno install",
  "uv.lock": "uv lock",
  "poetry.lock": "poetry lock",
  "pdm.lock": "pdm lock",
  "pipfile.lock": "pipenv lock",
  "pixi.lock": "pixi lock",
  "conda-lock.yml": "conda-lock",
  "cargo.lock": "cargo update --workspace",
  "go.sum": "go mod tidy",
  "go.work.sum": "go work sync",
  "gemfile.lock": "bundle install",
  "composer.lock": "composer update",
  "mix.lock": "mix deps.get",
  "pubspec.lock": "dart pub get",
  "podfile.lock": "pod install",
  "package.resolved": "swift package resolve",
  "packages.lock.json": "dotnet restore",
  "gradle.lockfile": "gradle dependencies --write-locks",
  "flake.lock": "nix flake lock",
  "chart.lock": "helm dependency update",
  ".terraform.lock.hcl": "terraform init -upgrade",
};

/** The command that writes this file, if it is a lockfile. */
export function lockfileCommand(path: string): string | undefined {
  const name = basename(path).toLowerCase();
  return Object.hasOwn(REWRITTEN_BY, name) ? REWRITTEN_BY[name] : undefined;
}
