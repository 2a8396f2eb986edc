import { create } from "zustand";
import { persist } from "zustand/middleware";

interface Pairing {
  token: string | null;
  name: string;
  /** Whether the computer has stopped accepting this device's token. */
  wasRevoked: boolean;
}

/** Not a cookie, which a browser would send to every other port of the computer too. */
export const usePairing = create<Pairing>()(
  persist((): Pairing => ({ token: null, name: "", wasRevoked: false }), { name: "pairing" }),
);

// Scanning a code opens a new tab, and the old one must not write its stale token over the new.
addEventListener("storage", () => void usePairing.persist.rehydrate());
