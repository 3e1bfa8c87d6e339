import { spawnSync } from "node:child_process";
import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { shortHash } from "../../hooks/lib/system/hash.ts";
import { bash, before, sessionStart } from "../../hooks/lib/testing/payloads.ts";
import sandbox from "../../hooks/sandbox.ts";
import { decide, inside } from "./decide.ts";
import { workspace } from "./workspace.ts";

/** A path in the project's sandbox. */
export const copyIn = (space, name = "") =>
  join(space.state, "sandboxes", shortHash(space.project), basename(space.project), name);

/** Every file and link below a folder, `.git` included, with its mode and content. */
export function contentsOf(folder, skipped = /^$/) {
  const below = (path: Buffer) => {
    const stats = lstatSync(path);
    const name = path.toString("latin1").slice(folder.length + 1);
    if (name && skipped.test(name)) return [];
    if (stats.isDirectory())
      return readdirSync(path, "buffer").flatMap((each) =>
        below(Buffer.concat([path, Buffer.from("/"), each])),
      );
    return [
      [
        name,
        stats.isFile() ? `${stats.mode.toString(8)} ${readFileSync(path, "latin1")}` : readlinkSync(path),
      ],
    ];
  };
  return Object.fromEntries(below(Buffer.from(folder)));
}

/** A project with a session in its sandbox. `prepare` runs before the copy is made. All of it runs in this process. */
export async function sandboxed(
  files = {},
  { prepare = (_space) => {}, git = true, name = "project", hooks = [] as any[] } = {},
) {
  const space = workspace(files, { git, name });
  prepare(space);
  const envFile = join(space.root, "env.sh");
  const send = (payload) => decide(space, [...hooks, sandbox], payload, { CLAUDE_ENV_FILE: envFile });
  async function run(verb, ...words) {
    const lines: string[] = [];
    const args = words.filter((word) => !word.startsWith("--"));
    const flags = Object.fromEntries(
      words.filter((word) => !args.includes(word)).map((word) => [word.slice(2), true]),
    );
    const context: any = {
      project: space.project,
      script: ["hooks"],
      args,
      flags,
      print: (line) => lines.push(line),
    };
    const code = await inside(space, () => sandbox.commands![verb].run(context));
    return { code: code ?? 0, stdout: lines.join("\n") };
  }
  await run("start");
  const briefing = (await send(sessionStart())).context;
  return {
    ...space,
    briefing,
    send,
    run,
    copy: (name = "") => copyIn(space, name),
    call: (call) => send(before(call)),
    states: async () =>
      Object.fromEntries(
        JSON.parse((await run("status", "--json")).stdout).files.map(({ path, state }) => [path, state]),
      ),
    /** Runs a command as the client does, from the real project. */
    async shell(command, { env = {}, program = "bash" } = {}) {
      const { decision, reason, input } = await send(before(bash(command)));
      if (decision === "deny") throw new Error(reason);
      const line = `${readFileSync(envFile, "utf8")}\n${(input?.command as string) ?? command}`;
      const options = { cwd: space.project, env: { ...space.env, ...env }, encoding: "utf8" } as const;
      const { status, stdout, stderr } = spawnSync(program, ["-c", line], options);
      if (status !== 0) throw new Error(stderr);
      return stdout;
    },
  };
}
