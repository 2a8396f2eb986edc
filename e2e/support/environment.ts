import { delimiter, join } from "node:path";
import { SERVICES } from "./makers.ts";
import { REPO, SYSTEM_PATH } from "./paths.ts";
import { ON_WINDOWS, registryOf } from "./windows.ts";

export interface Layout {
  root: string;
  home: string;
  spillwayHome: string;
  project: string;
  /** Holds the agent CLIs. */
  clisDir: string;
  /** Holds `node`. */
  nodeDir: string;
  tempDir: string;
}

const PASSED_ON = ["DISPLAY", "XAUTHORITY", "SystemRoot", "ComSpec", "PATHEXT"];

/** All that a process in a sandbox is given. */
export function sandboxEnvironment(layout: Layout, standInUrl: string): Record<string, string> {
  const passedOn = PASSED_ON.flatMap((name) => {
    const value = process.env[name];
    return value ? [[name, value] as const] : [];
  });

  return {
    ...Object.fromEntries(passedOn),
    ...(ON_WINDOWS && {
      USERPROFILE: layout.home,
      APPDATA: join(layout.home, "AppData/Roaming"),
      LOCALAPPDATA: join(layout.home, "AppData/Local"),
      TEMP: layout.tempDir,
      TMP: layout.tempDir,
      SPILLWAY_TEST_REGISTRY: registryOf(layout.root),
    }),
    HOME: layout.home,
    PATH: [layout.clisDir, layout.nodeDir, ...SYSTEM_PATH].join(delimiter),
    // Beside the home folder, not above it: Codex warns about a home inside the temporary folder.
    TMPDIR: layout.tempDir,
    SHELL: "/bin/sh",
    LANG: "C.UTF-8",
    TZ: "UTC",

    SPILLWAY_HOME: layout.spillwayHome,
    // Shared, or each box would compile every command anew.
    SPILLWAY_TEST_CODE_CACHE: join(REPO, "node_modules/.spillway-code-cache"),
    SPILLWAY_TEST_ORIGIN: standInUrl,

    HTTP_PROXY: standInUrl,
    HTTPS_PROXY: standInUrl,
    NO_PROXY: "127.0.0.1,localhost",

    ...Object.fromEntries(
      SERVICES.flatMap((service) => Object.entries(service.variables?.(standInUrl) ?? {})),
    ),
  };
}
