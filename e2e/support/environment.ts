import { delimiter } from "node:path";
import { SYSTEM_PATH } from "./paths.ts";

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
  certificateFile: string;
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
    ...(process.platform === "win32" && { USERPROFILE: layout.home, APPDATA: layout.home }),
    HOME: layout.home,
    PATH: [layout.clisDir, layout.nodeDir, ...SYSTEM_PATH].join(delimiter),
    // Beside the home folder, not above it: Codex warns about a home inside the temporary folder.
    TMPDIR: layout.tempDir,
    SHELL: "/bin/sh",
    LANG: "C.UTF-8",
    TZ: "UTC",

    SPILLWAY_HOME: layout.spillwayHome,
    SPILLWAY_TEST_ORIGIN: standInUrl,

    HTTP_PROXY: standInUrl,
    HTTPS_PROXY: standInUrl,
    NO_PROXY: "127.0.0.1,localhost",
    NODE_EXTRA_CA_CERTS: layout.certificateFile,

    CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
    CLAUDE_CODE_MAX_RETRIES: "1",
    DISABLE_AUTOUPDATER: "1",
    DISABLE_ERROR_REPORTING: "1",
    DISABLE_TELEMETRY: "1",
    CODEX_REFRESH_TOKEN_URL_OVERRIDE: `${standInUrl}/oauth/token`,
    GROK_CLI_CHAT_PROXY_BASE_URL: `${standInUrl}/grok/v1`,
    GROK_DISABLE_AUTOUPDATER: "1",
    GROK_TELEMETRY_ENABLED: "0",
    KIMI_CODE_NO_AUTO_UPDATE: "1",
    AGENT_CLI_CREDENTIAL_STORE: "file",
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    // OpenCode installs its plugin kit at start, and is told at once that there is none.
    npm_config_registry: `${standInUrl}/packages/`,
  };
}
