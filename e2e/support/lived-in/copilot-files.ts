import type { Files } from "./files.ts";
import { mcpServer } from "./tools.ts";

export const COPILOT_NOTE = "Name each branch after its ticket.";

/** What a long-time user of Copilot has, under the home folder. */
export function copilotSettings(home: string): Files {
  return {
    ".copilot/settings.json": '// My own.\n{ "model": "claude-opus-4.8", "banner": "never" }\n',
    ".copilot/copilot-instructions.md": `${COPILOT_NOTE}\n`,
    ".copilot/mcp-config.json": { mcpServers: { tickets: mcpServer(home, "tickets") } },
  };
}
