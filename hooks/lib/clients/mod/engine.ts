/**
 * The parts of Claude Code's API for mods that hookpack uses. The client checks a module's text before it
 * loads it: `$` may only be called as `$.noun.verb(...)`, or handed to a top-level function.
 */

export type Json = Record<string, unknown>;
export type Environment = Record<string, string>;

/** A child process that the client holds open. */
export type Child = unknown;

export interface Timer {
  cancel: () => void;
}

export interface SessionInfo {
  transcriptPath: string;
  promptId?: string;
  agentType?: string;
}

export interface Engine {
  plugin: { root: string };
  agent: { list(): Promise<{ id: string; type: string }[]> };
  clock: { after(ms: number, run: () => void): Timer; sleep(ms: number): Promise<void> };
  command: { register(spec: { name: string; description: string; argumentHint?: string }): Promise<unknown> };
  env: {
    get(name: string): Promise<unknown>;
    set(name: string, value: string | undefined): Promise<unknown>;
  };
  fs: { read(path: string): Promise<string> };
  process: {
    hookEnv(): Promise<Environment>;
    run(
      argv: string[],
      init?: { cwd?: string; env?: Environment; stdin?: string; timeoutMs?: number },
    ): Promise<{ exitCode: number; stdout: string; stderr: string }>;
    open(request: { argv: string[]; cwd?: string; env: Environment }): Promise<{ token: Child }>;
    send(request: { token: Child; text: string }): Promise<void>;
    read(request: { token: Child }): Promise<{ text?: string; exit?: unknown }>;
    close(request: { token: Child }): Promise<void>;
  };
  session: {
    cwd(): Promise<string>;
    id(): Promise<string>;
    info(): Promise<SessionInfo>;
    /** Where the session is drawn: nowhere under `claude -p`. */
    surfaces(): Promise<string[]>;
    version(): Promise<{ version: string }>;
  };
  settings: { read(): Promise<Json> };
  state: { get(key: { plugin: "engine"; key: "mode" }): Promise<{ value?: string }> };
  ui: {
    ask(question: string, choice: { header: string; options: string[] }): Promise<string>;
    log(text: string, options?: { to: "debug" }): void;
    status(text: string | undefined): void;
  };
}

/** Runs the other mods' hooks, and then what the client itself does on the event. */
export interface Next {
  (event: Json): Promise<Json>;
  /** Aborts when the person interrupts. */
  signal: AbortSignal;
  origin: { plugin: string };
  /** In a `catch` handler, why the hook failed. */
  error?: { message?: string };
}

export type Hook = ($: Engine, event: Json, next: Next) => Json | Promise<Json>;

export interface On {
  (event: string, hook: Hook): { catch(handler: Hook): void };
  (event: string, matcher: Json, hook: Hook): { catch(handler: Hook): void };
}
