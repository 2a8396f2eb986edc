import { dirname } from "node:path";
import { SPILLWAY_CLI } from "#e2e/support/paths.ts";
import type { Sandbox } from "#e2e/support/sandbox.ts";
import { withStore } from "#e2e/support/store.ts";
import { gaugesAt, SAMPLE_ACCOUNTS } from "#main/app/demo/story.ts";
import { callAs } from "#main/app/dispatcher.ts";
import { openCore } from "#main/doors/open-core.ts";
import { ScanRecords } from "#main/quota/scanner/scan-records.ts";
import { DAY, MINUTE } from "#shared/time.ts";

export interface Size {
  accounts: number;
  rules: number;
}

/** Rules, and accounts that were just read, each with a reading every 10 minutes for 90 days. */
export async function fillStore(box: Sandbox, size: Size): Promise<void> {
  const core = openCore({ env: box.env, cliFolder: dirname(SPILLWAY_CLI) });
  const call = callAs(core.dispatch, "cli");
  const now = Date.now();
  const providers = ["claude", "codex"] as const;

  for (let index = 0; index < size.accounts; index++) {
    const provider = providers[index % 2]!;
    const name = index < 2 ? "default" : `account-${index}`;
    const { id, dir } = box.signIn(provider, { name, session: 3 * index, weekly: 2 * index });
    if (name !== "default") await call("accounts_add", { provider, name, directory: dir });

    const sample = SAMPLE_ACCOUNTS.find((account) => account.provider === provider)!;
    core.store.db.transaction(() => {
      for (let readAt = now - 90 * DAY; readAt < now; readAt += 10 * MINUTE) {
        new ScanRecords(core.store.db).history.add(id, {
          readAt,
          gauges: gaugesAt(sample, now, readAt),
        });
      }
    });
  }

  const rules = Array.from({ length: size.rules }, (_, index) => ({
    name: `Rule ${index + 1}`,
    condition: { provider: providers[index % 2], percent: 100 - Math.floor(index / 4) },
    action: { kind: index % 3 === 0 ? "block-launch" : "reroute-account" },
  }));
  await call("quota_rules_replace", { rules });
  await call("usage_refresh", {});
  await core.close();
}

/** One job's entries on the budget "free", all within 30 days: the dearest kind to sum. */
export async function fillLedger(box: Sandbox, entries: number): Promise<void> {
  await withStore(box, (db) =>
    db
      .prepare(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?1)
       INSERT INTO ledger (at, budget, job, key, tokens_in, tokens_out, status, estimated)
       SELECT cast(?2 - ?3 + ?3 * i / ?1 AS INTEGER), 'free', 'nightly', i, 880, 20, 'ok', 0 FROM n`)
      .run(entries, Date.now(), 29 * DAY),
  );
}
