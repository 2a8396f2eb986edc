import { join } from "node:path";
import { SessionFolders } from "../session-folders.ts";
import { jsonSettings } from "../settings-files.ts";

export const TURN_LOG = join("agents", "main", "wire.jsonl");

export const kimiSessions = new SessionFolders(
  TURN_LOG,
  (folder) => jsonSettings<{ cwd: string }>(join(folder, "state.json")).settings?.cwd,
);
