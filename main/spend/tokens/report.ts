import { basename } from "node:path";
import { memoize, minBy, round } from "es-toolkit";
import { shortened } from "#main/projects/projects.ts";
import { providerOf } from "#main/providers/providers.ts";
import { accountById } from "#main/quota/accounts/accounts.ts";
import { survey, type Survey } from "#main/quota/accounts/survey.ts";
import type { Store } from "#main/store/store.ts";
import { invalidInput } from "#shared/operations/errors.ts";
import type { SpendQuestion, SpendReport, SpendRow } from "#shared/operations/spend.ts";
import type { AccountId } from "#shared/quota/account.ts";
import { accountName, providerName } from "#shared/quota/words.ts";
import { addTokens, noTokens, type Tokens, totalOf } from "#shared/spend/tokens.ts";
import type { Grouping } from "#shared/spend/words.ts";
import { DAY, formatDay, formatInstant, HOUR, MINUTE, toIso } from "#shared/time.ts";
import { gaugeToShare, type GaugeShares, lookBackFrom, sharesOf } from "./gauge-shares.ts";
import { type Spent, repliesSince } from "./spent.ts";

/** A report, and what its shares were made from. */
export interface Tally {
  report: Omit<SpendReport, "reading">;
  gauges: GaugeShares[];
  keyOf: (spent: Spent) => string;
}

interface Sum {
  first: Spent;
  providers: Set<string>;
  tokens: Tokens;
  replies: number;
  lastAt: number;
  shares: Map<AccountId, number>;
}

export function tally(store: Store, question: SpendQuestion, now: number): Tally {
  const { by, limit = Infinity } = question;
  const provider = question.provider === undefined ? undefined : providerOf(question.provider).id;
  const accountId =
    question.accountId === undefined ? undefined : accountById(store, question.accountId).id;
  const known = survey(store);
  const isAsked = (ofProvider: string, account: AccountId | null): boolean =>
    (provider ?? ofProvider) === ofProvider && (accountId ?? account) === account;

  const asked = question.since === undefined ? undefined : instantOf(question.since, now);
  const watched = known.accounts
    .filter((account) => isAsked(account.provider, account.id))
    .flatMap((account) => gaugeToShare(account, question, now) ?? [])
    .map((gauge) => ({
      ...gauge,
      since: asked ?? (question.window ? gauge.startsAt : weekAgo(now)),
    }));
  const since = asked ?? minBy(watched, (gauge) => gauge.since)?.since ?? weekAgo(now);
  // A window begins at another time on each account, and not on any that has no such gauge.
  const isByWindow = asked === undefined && question.window !== undefined;
  const sinceOf = memoize((id: AccountId | null) =>
    isByWindow ? (watched.find(({ account }) => account.id === id)?.since ?? Infinity) : since,
  );

  const from = watched.length > 0 ? lookBackFrom(since) : since;
  const spent = repliesSince(store.db, from, known.accounts).filter(({ part }) =>
    isAsked(part.provider, part.accountId),
  );

  const keyOf = KEYS[by];
  const sums = new Map<string, Sum>();
  const total = noTokens();
  for (const each of spent) {
    if (each.lastAt < sinceOf(each.part.accountId)) continue;
    const key = keyOf(each);
    const sum = sums.get(key) ?? emptySum(each);
    sums.set(key, sum);
    sum.providers.add(each.part.provider);
    sum.replies += each.replies;
    sum.lastAt = Math.max(sum.lastAt, each.lastAt);
    addTokens(sum.tokens, each);
    addTokens(total, each);
  }

  const gauges = watched.map((gauge) => sharesOf(store, gauge, spent, known.providers));
  for (const { summary, rises } of gauges) {
    for (const { burst, points } of rises.flatMap(({ shares }) => shares)) {
      const shares = sums.get(keyOf(burst.spent))?.shares;
      shares?.set(summary.accountId, (shares.get(summary.accountId) ?? 0) + points);
    }
  }

  const isOneGauge = gauges.length === 1;
  const sizeOf = ({ shares }: Sum): number => (isOneGauge ? ([...shares.values()][0] ?? 0) : 0);
  const rows = [...sums]
    .toSorted(([keyA, a], [keyB, b]) =>
      by === "day"
        ? Number(keyA < keyB) - 0.5
        : sizeOf(b) - sizeOf(a) || totalOf(b.tokens) - totalOf(a.tokens),
    )
    .slice(0, limit)
    .map(([key, sum]) => rowOf(key, sum, namesOf(by, sum.first, store, known)));

  const report = {
    since: toIso(since),
    by,
    rows,
    moreRows: sums.size - rows.length,
    total,
    gauges: gauges.map(({ summary }) => summary),
    sharesAreEstimates: true as const,
  };
  return { report, gauges, keyOf };
}

const weekAgo = (now: number): number => now - 7 * DAY;

const LENGTHS: Record<string, number> = { m: MINUTE, h: HOUR, d: DAY, w: 7 * DAY };

/** A date is the start of that day here. */
function instantOf(text: string, now: number): number {
  const unit = LENGTHS[text.slice(-1)];
  if (unit) return Math.max(0, Math.floor(now - Number.parseFloat(text) * unit));

  const at = Date.parse(text.includes("T") ? text : `${text}T00:00`);
  if (at > now) throw invalidInput([{ field: "since", message: "is in the future" }]);
  return at;
}

const KEYS: Record<Grouping, (spent: Spent) => string> = {
  project: ({ part }) => part.folder,
  model: ({ part }) => part.model,
  day: ({ firstAt }) =>
    toIso(firstAt - new Date(firstAt).getTimezoneOffset() * MINUTE).slice(0, 10),
  account: ({ part }) => part.accountId ?? part.provider,
  conversation: ({ part }) => part.conversation,
};

function namesOf(
  by: Grouping,
  { part, firstAt }: Spent,
  { env }: Store,
  { providers }: Survey,
): Pick<SpendRow, "label" | "detail"> {
  const project = basename(part.folder) || part.folder || "Unknown folder";
  const provider = providerName(providers, part.provider);
  switch (by) {
    case "project":
      return { label: project, detail: shortened(part.folder, env) || null };
    case "model":
      return { label: part.model || "Unknown model", detail: null };
    case "day":
      return { label: formatDay(firstAt), detail: null };
    case "account":
      return part.accountId
        ? { label: accountName(providers, part.accountId), detail: null }
        : { label: `${provider}, another sign-in or a key`, detail: null };
    case "conversation":
      return { label: `${project}, ${formatInstant(firstAt)}`, detail: part.conversation };
  }
}

function emptySum(first: Spent): Sum {
  return {
    first,
    providers: new Set(),
    tokens: noTokens(),
    replies: 0,
    lastAt: 0,
    shares: new Map(),
  };
}

function rowOf(key: string, sum: Sum, names: Pick<SpendRow, "label" | "detail">): SpendRow {
  return {
    key,
    ...names,
    providers: [...sum.providers],
    tokens: sum.tokens,
    replies: sum.replies,
    lastAt: toIso(sum.lastAt),
    shares: [...sum.shares]
      .map(([accountId, percent]) => ({ accountId, percent: round(percent, 2) }))
      .filter(({ percent }) => percent > 0),
  };
}
