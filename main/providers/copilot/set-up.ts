import { difference, pick } from "es-toolkit";
import type { Directories } from "../conversation-files.ts";
import { serversNamed } from "../sharing/lacks.ts";
import type { SetUp } from "../sharing/set-up.ts";
import { serversIn } from "./config.ts";
import { copilotSessions } from "./sessions.ts";

export const COPILOT_SET_UP: SetUp = {
  conversations: copilotSessions,
  settings: {
    "settings.json": "your settings",
    "mcp-config.json": null,
    "lsp-config.json": null,
    "permissions-config.json": null,
    "copilot-instructions.md": "your instructions",
    instructions: "your instructions",
    hooks: "your hooks",
    skills: "your skills",
    agents: "your subagents",
    extensions: null,
    "installed-plugins": "your plugins",
  },
  records: [copilotSessions.folder],
  mirrors: [
    {
      name: "config.json",
      hasComments: true,
      pick: (state) => pick(state, ["trustedFolders", "installedPlugins"]),
    },
  ],
  unremarkableKeys: ["storeTokenPlaintext", "deniedUrls", "disabledMcpServers"],
  lacks,
};

export function lacks({ from, to }: Directories): string[] {
  return serversNamed(difference(serversIn(from), serversIn(to)));
}
