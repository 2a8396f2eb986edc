import type { Registration } from "./operations/agent-tools.ts";

/** Apart from the operation, so that the window and `--help` need not load its schemas. */
export const REGISTRATION_WORDS: Record<Registration["state"], string> = {
  on: "Its new sessions have the tools.",
  off: "It does not have the tools.",
  broken: "It names a copy of Spillway that is gone, or another data folder.",
  unreadable: "Its settings file cannot be read.",
  manual: "Its CLI cannot add a server by itself. Set it up by hand.",
};
