import type { JobLease } from "#main/spend/job-leases.ts";
import type { Database } from "#main/store/database.ts";
import type { AttemptSizer } from "./attempt-sizer.ts";
import type { Breaker } from "./breaker.ts";
import type { Checks } from "./checks.ts";
import type { Job, Role } from "./job.ts";
import type { OpenTarget } from "./targets/target.ts";

/** What one run of a batch holds while it works on one target. */
export interface RunContext {
  db: Database;
  job: Job;
  role: Role;
  opened: OpenTarget;
  lease: JobLease;
  checks: Checks;
  breaker: Breaker;
  sizer: AttemptSizer;
  /** Says what the batch is waiting for, or with null that it no longer is. */
  onWait: (note: string | null) => void;
  /** Start no more attempts. */
  halt: AbortSignal;
  /** Give up those in flight too. */
  abort: AbortSignal;
}
