import type { Database } from "./database.ts";

const LOOK_EVERY = 400;

/** Calls back soon after a write by any process. `look` does so at once, if there was one. */
export function watchStore(
  db: Database,
  onChange: () => void,
): { look: () => void; stop: () => void } {
  let seen = db.revision();
  const look = (): void => {
    let revision = seen;
    try {
      revision = db.revision();
    } catch {
      // Whoever next uses the store is told what is wrong with it.
    }
    if (revision === seen) return;
    seen = revision;
    onChange();
  };

  const timer = setInterval(look, LOOK_EVERY).unref();
  return { look, stop: () => clearInterval(timer) };
}
