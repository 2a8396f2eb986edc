// Not released yet, so a change of tables goes here. Write plain SQL, and use no constant of a
// feature: this must mean the same once that constant has changed.
export const FORMAT_2 = `
  -- Tells the lease's process from a later one with the same id.
  ALTER TABLE job_leases ADD COLUMN mark ANY;

  -- The state that a notice reports, so that it can end when that stops being true.
  ALTER TABLE notices ADD COLUMN about TEXT;

  -- The part of a trace that many entries of Activity share.
  CREATE TABLE trace_outlines (id INTEGER PRIMARY KEY, outline TEXT NOT NULL UNIQUE) STRICT;

  -- For a bug report: what the latest scan with each outcome was told, scrubbed.
  CREATE TABLE saved_replies (
    account_id TEXT NOT NULL, outcome TEXT NOT NULL, at INTEGER NOT NULL, replies TEXT NOT NULL,
    PRIMARY KEY (account_id, outcome) ON CONFLICT REPLACE
  ) STRICT;

  -- Each start of an agent. Accounts share their conversation files, so these tell who paid.
  CREATE TABLE agent_starts (
    provider TEXT NOT NULL, folder TEXT NOT NULL, at INTEGER NOT NULL, account_id TEXT,
    resumes INTEGER NOT NULL, conversation TEXT,
    PRIMARY KEY (provider, folder, at) ON CONFLICT REPLACE
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX agent_starts_by_conversation ON agent_starts (conversation);
  CREATE INDEX agent_starts_by_time ON agent_starts (at);

  -- How far each of the CLIs' conversation files has been read.
  CREATE TABLE token_files (
    path TEXT PRIMARY KEY, stamp TEXT NOT NULL, bookmark TEXT, problem TEXT
  ) STRICT, WITHOUT ROWID;

  -- Every reply that was counted, by a hash of its id, so that no copy of it counts again.
  CREATE TABLE token_replies (
    key INTEGER PRIMARY KEY, input INTEGER NOT NULL, cache_write INTEGER NOT NULL,
    cache_read INTEGER NOT NULL, output INTEGER NOT NULL
  ) STRICT;

  -- The replies of a conversation that agree in all of this. What is unknown is '' or 0.
  CREATE TABLE token_parts (
    id INTEGER PRIMARY KEY, conversation TEXT NOT NULL, provider TEXT NOT NULL,
    folder TEXT NOT NULL, model TEXT NOT NULL, found_with TEXT NOT NULL, owner TEXT NOT NULL,
    resets_at INTEGER NOT NULL, start_at INTEGER NOT NULL, first_at INTEGER NOT NULL,
    UNIQUE (conversation, provider, folder, model, found_with, owner, resets_at, start_at)
  ) STRICT;
  CREATE INDEX token_parts_by_start ON token_parts (start_at, first_at);

  CREATE TABLE token_minutes (
    minute INTEGER NOT NULL, part_id INTEGER NOT NULL, first_at INTEGER NOT NULL,
    last_at INTEGER NOT NULL, replies INTEGER NOT NULL, input INTEGER NOT NULL,
    cache_write INTEGER NOT NULL, cache_read INTEGER NOT NULL, output INTEGER NOT NULL,
    PRIMARY KEY (minute, part_id)
  ) STRICT, WITHOUT ROWID;

  -- One row for each process that is in the middle of a long read.
  CREATE TABLE token_readers (
    pid INTEGER PRIMARY KEY, mark ANY NOT NULL, done INTEGER NOT NULL, total INTEGER NOT NULL
  ) STRICT;

  -- A budget may limit tokens, requests or both, in its window and in a minute. NULL is no limit.
  CREATE TABLE new_budgets (
    name TEXT PRIMARY KEY COLLATE NOCASE, tokens INTEGER, window TEXT NOT NULL,
    requests INTEGER, tokens_per_minute INTEGER, requests_per_minute INTEGER
  ) STRICT;
  INSERT INTO new_budgets (name, tokens, window) SELECT name, tokens, window FROM budgets;
  DROP TABLE budgets;
  ALTER TABLE new_budgets RENAME TO budgets;

  -- So a job has a grant for each of the two units.
  CREATE TABLE new_grants (
    budget TEXT NOT NULL COLLATE NOCASE, job TEXT NOT NULL, since INTEGER NOT NULL,
    headroom INTEGER NOT NULL, items INTEGER, reserved INTEGER NOT NULL,
    unit TEXT NOT NULL DEFAULT 'tokens', PRIMARY KEY (budget, job, unit)
  ) STRICT;
  INSERT INTO new_grants (budget, job, since, headroom, items, reserved)
    SELECT budget, job, since, headroom, items, reserved FROM grants;
  DROP TABLE grants;
  ALTER TABLE new_grants RENAME TO grants;

  -- What a batch has spent over all its runs, and how much of that is estimated.
  ALTER TABLE batches ADD COLUMN total_tokens INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE batches ADD COLUMN estimated_tokens INTEGER NOT NULL DEFAULT 0;
  UPDATE batches SET (total_tokens, estimated_tokens) = (
    SELECT coalesce(sum(tokens_in + tokens_out), 0), coalesce(sum(estimated * (tokens_in + tokens_out)), 0)
    FROM ledger WHERE ledger.job = batches.job
  );

  -- The item's line of the results file, where the user has written it by hand.
  ALTER TABLE batch_items ADD COLUMN edited TEXT;
`;
