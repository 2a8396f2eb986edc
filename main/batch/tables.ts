export const BATCH_TABLES = `
  CREATE TABLE batches (
    job TEXT PRIMARY KEY, state TEXT NOT NULL, resume_at INTEGER, tokens INTEGER NOT NULL,
    updated_at INTEGER NOT NULL, detail TEXT NOT NULL
  ) STRICT;

  -- The hash covers the filled-in prompt and the target, so new text under an old key is new work.
  -- A result whose item has left the file is 'shelved' for a while, in case it comes back.
  CREATE TABLE batch_items (
    job TEXT NOT NULL, key TEXT NOT NULL, hash TEXT NOT NULL, row INTEGER NOT NULL,
    state TEXT NOT NULL, failures INTEGER NOT NULL DEFAULT 0, rerouted INTEGER NOT NULL DEFAULT 0,
    finished_at INTEGER, passed_checks TEXT, model TEXT, note TEXT, output TEXT, prompt TEXT NOT NULL,
    UNIQUE (job, key, hash)
  ) STRICT;
  CREATE INDEX batch_items_in_turn ON batch_items (job, state, failures, row, rerouted);
`;
