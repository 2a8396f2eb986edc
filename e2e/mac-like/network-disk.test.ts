import { copyFileSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { range } from "es-toolkit";
import { HAS_OWN_MOUNTS } from "#e2e/support/mac-like.ts";
import { REPO } from "#e2e/support/paths.ts";
import { BLOCK, rule, useRules } from "#e2e/support/rules.ts";
import { storeFile } from "#e2e/support/store.ts";
import { expect, test } from "#e2e/support/test.ts";

/** As the file's header tells it. */
const journalOf = (box) => (readFileSync(storeFile(box))[18] === 2 ? "wal" : "delete");

/** Memory under a server's name, which is all that we go by. */
async function mountNetworkDisk(box) {
  mkdirSync(box.spillwayHome, { recursive: true });
  await box.run(["mount", "-t", "tmpfs", "server:/home", box.spillwayHome]);
  box.onDispose(() => box.run(["umount", "--lazy", box.spillwayHome]));
}

test.runIf(HAS_OWN_MOUNTS)(
  "on a network disk the store has no write-ahead log, and doctor tells",
  async ({ box }) => {
    await mountNetworkDisk(box);
    box.signIn("claude", { session: 99 });
    await useRules(box, rule("stop", BLOCK));

    const launches = await Promise.all(range(8).map(() => box.spillway(["run", "--", "claude"])));
    expect(launches.map(({ code }) => code)).toEqual(range(8).map(() => 75));
    expect(journalOf(box)).toBe("delete");
    expect((await box.spillway(["doctor"])).stdout).toContain("is on a network disk");
  },
);

test.runIf(HAS_OWN_MOUNTS)(
  "there, a store of the first release gives up its log",
  async ({ box }) => {
    await mountNetworkDisk(box);
    copyFileSync(join(REPO, "e2e/fixtures/store-1.db"), storeFile(box));
    expect(journalOf(box)).toBe("wal");
    expect(await box.json(["rules", "export"])).not.toEqual([]);
    expect(journalOf(box)).toBe("delete");
  },
);

test("on a local disk it has one", async ({ box }) => {
  expect((await box.spillway(["doctor"])).stdout).not.toContain("network disk");
  expect(journalOf(box)).toBe("wal");
});
