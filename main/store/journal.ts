import { system } from "#main/system/this-system.ts";

/** The write-ahead log needs memory that processes share, which a network disk cannot give. */
export function journalModeIn(folder: string): "WAL" | "DELETE" {
  return system.isOnNetwork(folder) ? "DELETE" : "WAL";
}
