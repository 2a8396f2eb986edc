/** All that differs between systems. Where one way works on every system, it is not here. */
export interface System {
  /** For looking up what another program does on this system. For our own work, ask the rest. */
  name: "linux" | "macos" | "windows";

  /** The variable that names the user's home. */
  homeVariable: string;
  dataFolder: (home: string, env: NodeJS.ProcessEnv) => string;
  isOnNetwork: (folder: string) => boolean;

  /** It has /bin/sh, `exec`, signals, process groups and file modes. */
  isPosix: boolean;
  /** What follows a command in the name of its program, best first. */
  programEndings: readonly string[];
  /** A little under what it takes in one argument. */
  maxArgumentBytes: number;
  /** A CLI may be behind a `.cmd` file that only cmd can run, which takes one short line. */
  hasCmdLaunchers: boolean;

  /** Puts a file in the place of another, which someone may have open. */
  renameOver: (from: string, to: string) => void;

  /** An app has its icon in the Dock, and a menu of its own name at the top of the screen. */
  hasDock: boolean;
  /** Its desktops follow freedesktop.org, and there may be none. */
  isFreedesktop: boolean;

  processes: Processes;
}

/** Any of these may be asked about a process that has just ended. */
interface Processes {
  /** Whether a question is answered without starting a process. */
  answersCheaply: boolean;
  /** Text that no later process with this id will have, where that is cheap to get. */
  identityOf: (pid: number) => string | undefined;
  /** Whether it has ended, and only waits for its parent to notice. False where that is not cheap. */
  isZombie: (pid: number) => boolean;
  startTimeOf: (pid: number) => number | undefined;
  statusOf: (pid: number) => ProcessStatus;
  /** Its program and arguments, with spaces between them. */
  commandLineOf: (pid: number) => string;
  /** Returns what gives a process's children, so that one look can serve a whole tree. */
  lookAtTree: () => (pid: number) => number[];
  openFilesOf: (pid: number) => string[];
  /** For a child that was started with `detached: system.isPosix`, and all that it started. */
  signalTree: (pid: number, signal: NodeJS.Signals) => void;
}

export interface ProcessStatus {
  isStopped: boolean;
  isInForeground: boolean;
  leadsSession: boolean;
}
