import { join } from "node:path";
import { SessionFolders } from "../session-folders.ts";
import { jsonSettings } from "../settings-files.ts";

export const grokSessions = new SessionFolders(
  "updates.jsonl",
  (folder) =>
    jsonSettings<{ info: { cwd?: string } }>(join(folder, "summary.json")).settings?.info?.cwd,
);
