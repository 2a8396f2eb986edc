import type { AccountId } from "../quota/account.ts";

/** A start of an agent that Spillway saw. Its account is null when it brought its own sign-in. */
export interface Start {
  accountId: AccountId | null;
  resumes: boolean;
}

/** All that is known of who paid for some replies of one conversation. */
export interface PayerEvidence {
  /** The accounts whose directories lead to the file, the default one first. */
  foundWith: readonly AccountId[];
  /** Whether the conversation is in another account's own files too. */
  wasCopied: boolean;
  /** The accounts whose window resets when the replies said that theirs would. */
  resetMatches: readonly AccountId[];
  /** The latest start that opened this conversation. */
  opener: Start | undefined;
  /** The latest start in its folder. */
  lastStart: Start | undefined;
  /** Who began it. Null is somebody who is none of these accounts; undefined, that nothing tells. */
  owner: AccountId | null | undefined;
}

/** Null when it was none of the accounts, but a key or an earlier sign-in. */
export function payerOf(evidence: PayerEvidence): AccountId | null {
  const { foundWith, wasCopied, resetMatches, opener, lastStart, owner } = evidence;
  const [home = null] = foundWith;
  const isShared = foundWith.length > 1;

  if (opener?.accountId === null) return null;
  if (opener?.resumes && foundWith.includes(opener.accountId)) {
    // It may have been resumed since, where Spillway did not see it.
    const isRefuted = resetMatches.length === 1 && resetMatches[0] !== opener.accountId;
    if (!isRefuted) return opener.accountId;
  }

  const couldBe = resetMatches.filter((id) => foundWith.includes(id));
  if (isShared && couldBe.length === 1) return couldBe[0] ?? null;
  // A copy goes on naming the account that it came from.
  if (owner !== undefined && (isShared || !wasCopied)) return owner;

  const started = (opener ?? lastStart)?.accountId;
  return started && foundWith.includes(started) ? started : home;
}
