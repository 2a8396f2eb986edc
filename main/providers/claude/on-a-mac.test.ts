import { expect, test, vi } from "vitest";
import { stateIn } from "./state-file.ts";
import { projectName } from "./transcripts.ts";

vi.mock("#main/system/this-system.ts", async () => ({
  system: (await import("#main/system/macos.ts")).macos,
}));

test.for(["/nowhere/caf\u00E9", "/nowhere/cafe\u0301"])(
  "on a Mac, Claude's conversations and trust are found however the disk spells %s",
  (folder) => {
    const state = { projects: { "/nowhere/caf\u00E9": { hasTrustDialogAccepted: true } } };
    expect(projectName(folder)).toBe("-nowhere-caf-");
    expect(stateIn(folder, state).isTrusted).toBe(true);
  },
);
