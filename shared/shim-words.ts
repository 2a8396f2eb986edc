import type { Obstacle } from "./operations/setup.ts";

export function adviceFor({ kind, message }: Obstacle): string {
  return kind === "start-up-file" ? `${message} Run: spillway shims install --edit-shell` : message;
}
