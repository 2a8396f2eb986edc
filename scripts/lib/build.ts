import { run } from "./run.ts";

export function build(): Promise<void> {
  return run(["npm", "run", "--silent", "build"]);
}
