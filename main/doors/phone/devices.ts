import { createHash, randomBytes, randomInt } from "node:crypto";
import { ActivityLog } from "#main/activity/activity-log.ts";
import type { Setting } from "#main/store/settings.ts";
import type { Store } from "#main/store/store.ts";
import { OperationError } from "#shared/operations/errors.ts";
import type { Caller } from "#shared/operations/operation.ts";
import type { Device } from "#shared/operations/phone.ts";
import { MINUTE, toIso } from "#shared/time.ts";

const CODE_LASTS = 5 * MINUTE;
export const MAX_DEVICES = 20;
/** Noting every request would make each one a change that the phone then reads. */
const NOTE_SEEN_EVERY = 5 * MINUTE;

/** Crockford's base 32, which has no two letters that look alike. Ten of them are 50 bits. */
const ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";

const PAIRING_CODE: Setting<{ hash: string; expiresAt: number } | null> = {
  key: "pairingCode",
  initial: null,
};

interface Row {
  id: string;
  name: string;
  paired_at: number;
  seen_at: number;
}

/** The paired phones. The store holds only hashes of their tokens, and of the pairing code. */
export class Devices {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  list(): Device[] {
    return this.#store.db.all<Row>("SELECT * FROM devices ORDER BY rowid").map(toDevice);
  }

  invite(now = Date.now()): { code: string; expiresAt: number } {
    if (this.list().length >= MAX_DEVICES)
      throw new OperationError("conflict", `${MAX_DEVICES} devices are paired. Revoke one first.`);

    const letters = Array.from({ length: 10 }, () => ALPHABET.charAt(randomInt(32))).join("");
    const expiresAt = now + CODE_LASTS;
    this.#store.settings.set(PAIRING_CODE, { hash: hashOf(letters), expiresAt });
    return { code: `${letters.slice(0, 5)}-${letters.slice(5)}`, expiresAt };
  }

  cancelInvitation(): void {
    this.#store.settings.set(PAIRING_CODE, null);
  }

  /** Spends the code. The token is returned this once. */
  pair(code: string, name: string, now = Date.now()): string {
    const { db, settings } = this.#store;
    return db.transaction(() => {
      const open = settings.get(PAIRING_CODE);
      if (!open || now >= open.expiresAt || open.hash !== hashOf(lettersOf(code))) {
        throw new OperationError(
          "forbidden",
          "This code is wrong, used or expired. Make a new one on the computer.",
        );
      }
      this.cancelInvitation();

      const [id, token] = [randomBytes(4).toString("hex"), randomBytes(32).toString("base64url")];
      db.run(
        "INSERT INTO devices (id, name, token_hash, paired_at, seen_at) VALUES (?, ?, ?, ?, ?)",
        id,
        name,
        hashOf(token),
        now,
        now,
      );
      new ActivityLog(db).recordChange(`Device "${name}" paired`, "phone");
      return token;
    });
  }

  holderOf(token: string, now = Date.now()): Device | undefined {
    const { db } = this.#store;
    const row = db.get<Row>("SELECT * FROM devices WHERE token_hash = ?", hashOf(token));
    if (row && now - row.seen_at >= NOTE_SEEN_EVERY)
      db.run("UPDATE devices SET seen_at = ? WHERE id = ?", now, row.id);
    return row && toDevice(row);
  }

  revoke(id: string, caller: Caller): Device {
    const { db } = this.#store;
    const row = db.get<Row>("DELETE FROM devices WHERE id = ? RETURNING *", id);
    if (!row) throw new OperationError("not-found", `No paired device has the id "${id}".`);
    new ActivityLog(db).recordChange(`Device "${row.name}" revoked`, caller);
    return toDevice(row);
  }
}

/** A code as it is typed: in any case, with any spacing, and with O for 0 or I for 1. */
function lettersOf(typed: string): string {
  return typed
    .toUpperCase()
    .replaceAll(/[^\dA-Z]/g, "")
    .replaceAll("O", "0")
    .replaceAll(/[IL]/g, "1");
}

function hashOf(secret: string): string {
  return createHash("sha256").update(secret).digest("hex");
}

function toDevice({ id, name, paired_at, seen_at }: Row): Device {
  return { id, name, pairedAt: toIso(paired_at), seenAt: toIso(seen_at) };
}
