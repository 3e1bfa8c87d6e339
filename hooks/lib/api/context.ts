export interface Context<Options = unknown> {
  options: Options;
  /** The root of the project, or of the worktree that the agent has entered. */
  project: string;
  /** Node's arguments that start this hook, up to one of its commands. `commandLine` makes shell text of them. */
  script: string[];
  /**
   * The person installed this copy for all projects, so this project may be a stranger's. Run none of its
   * code, such as a tool's config file, before the agent has been allowed to change a file.
   */
  installedByPerson?: boolean;
}
