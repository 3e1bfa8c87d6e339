export interface SetupContext<Options> {
  options: Options;
  project: string;
  scope: "project" | "local";
  /** `node <script>` for this hook, fit for a file that will be committed. */
  command: string;
}

/** Something that the hook needs and the project lacks. `fix` is a command that mends it. */
export interface SetupProblem {
  problem: string;
  fix?: string;
}

/** The whole new content of a file, by its absolute path. No content removes the file. */
export interface FileChange {
  path: string;
  content?: string;
}

/**
 * A hook's part in installing. These only read: the installer shows or writes what they return. They
 * run on every install and update, so they must be quick and repeatable, and never in user scope.
 */
export interface Setup<Options> {
  problems?: (context: SetupContext<Options>) => SetupProblem[] | Promise<SetupProblem[]>;
  install?: (context: SetupContext<Options>) => FileChange[] | Promise<FileChange[]>;
  uninstall?: (context: SetupContext<Options>) => FileChange[] | Promise<FileChange[]>;
}
