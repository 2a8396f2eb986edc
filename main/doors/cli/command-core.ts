import { z } from "zod";
import type { Core } from "#main/app/core.ts";
import { callAs } from "#main/app/dispatcher.ts";
import type { Call } from "#shared/operations/table.ts";
import { openCore } from "../open-core.ts";
import { installation } from "./installation.ts";

// A command uses most schemas once, and compiling one takes longer than that.
z.config({ jitless: true });

export function openCommandCore(): { call: Call; core: Core } {
  const core = openCore(installation);
  return { call: callAs(core.dispatch, "cli"), core };
}
