import { create } from "zustand";
import type { Labelled } from "#shared/quota/provider.ts";

/** The account whose sign-in is on screen. Any page can start one; the shell shows it. */
export const useSigningIn = create<{ account: Labelled | null }>(() => ({ account: null }));

export function startSignIn({ id, label }: Labelled): void {
  useSigningIn.setState({ account: { id, label } });
}

export function endSignIn(): void {
  useSigningIn.setState({ account: null });
}
