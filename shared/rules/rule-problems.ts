import type { Problem } from "../operations/errors.ts";
import { type Catalog, type Labelled, providerIn, type ProviderInfo } from "../quota/provider.ts";
import { ACTS_ON, type Target, targetOf } from "./actions.ts";
import type { Condition, Rule, Threshold } from "./rule.ts";

/** What a well-formed rule names that this machine lacks, or asks that its providers cannot do. */
export function* problemsIn(
  { condition, action }: Pick<Rule, "condition" | "action">,
  catalog: Catalog,
): Generator<Problem> {
  const watched = providerIn(catalog, condition.provider);
  if (!watched) {
    yield unknown("condition.provider", condition.provider, "a provider with a quota", catalog);
    return;
  }
  yield* conditionProblems(condition, watched);

  const target = targetOf(action);
  if (!target) return;
  if (ACTS_ON[action.kind] === "running-agent") {
    const [problem] = handOverProblems(target, watched, catalog);
    if (problem) return yield problem;
  }
  if (!target.changesAccount) return yield* changeProblems(target, watched, catalog);

  if (watched.accountModel !== "many") {
    yield {
      field: "action.kind",
      message:
        watched.accountModel === "plans"
          ? `${watched.name}'s plan goes with the model, so change the model instead`
          : `${watched.name} has one sign-in per machine, so there is no other account to use`,
    };
  } else if (ACTS_ON[action.kind] === "running-agent" && !watched.canMoveRunning) {
    yield {
      field: "action.kind",
      message: `${watched.name} cannot take a conversation to another account`,
    };
  }
  yield* accountProblems("action.accountId", target.accountId, watched);
  if (
    target.accountId &&
    target.accountId === condition.accountId &&
    condition.comparator === "reaches"
  ) {
    yield {
      field: "action.accountId",
      message: "is the account that the rule watches; choose another",
    };
  }
}

function* handOverProblems(
  target: Target,
  watched: ProviderInfo,
  catalog: Catalog,
): Generator<Problem> {
  const { provider, accountId, model, effort, modelMap } = target;
  const field = "action.provider";
  if (provider === null) {
    if (model ?? effort ?? modelMap)
      yield {
        field,
        message: "is needed with a model or an effort; on its own CLI an agent keeps them",
      };
  } else if (provider === watched.id) {
    yield { field, message: "is the watched provider; leave it out to move to another account" };
  } else if (!watched.canHandOver) {
    yield {
      field,
      message: `cannot be set, as ${watched.name}'s conversations cannot go to another CLI`,
    };
  } else {
    const other = providerIn(catalog, provider);
    if (other) yield* accountProblems("action.accountId", accountId, other);
  }
}

function* conditionProblems(condition: Condition, watched: ProviderInfo): Generator<Problem> {
  yield* accountProblems("condition.accountId", condition.accountId, watched);
  if (condition.pool !== null && !has(watched.pools, condition.pool)) {
    yield unknown(
      "condition.pool",
      condition.pool,
      `a model group of ${watched.name}`,
      watched.pools,
    );
  }
  yield* windowProblems("condition.window", condition, watched);
  if (condition.second) yield* windowProblems("condition.second.window", condition.second, watched);
}

function* windowProblems(
  field: string,
  { window }: Threshold,
  watched: ProviderInfo,
): Generator<Problem> {
  if (window === "any" || watched.windows.includes(window)) return;
  const windows = ["any", ...watched.windows].map((id) => ({ id }));
  yield unknown(field, window, `a window of ${watched.name}`, windows);
}

export function* accountProblems(
  field: string,
  id: string | null,
  owner: ProviderInfo,
): Generator<Problem> {
  if (id === null || has(owner.accounts, id)) return;

  const former = owner.formerAccounts?.find((account) => account.id === id);
  yield former
    ? { field, message: `the ${owner.name} account "${former.label}" was ${former.fate}` }
    : unknown(field, id, `an account of ${owner.name}`, owner.accounts);
}

export function* effortProblems(
  field: string,
  effort: string | null,
  target: ProviderInfo,
): Generator<Problem> {
  const efforts = [
    ...new Set([...target.efforts, ...target.models.flatMap((model) => model.efforts)]),
  ];
  if (effort === null || efforts.includes(effort)) return;
  yield unknown(
    field,
    effort,
    `an effort of ${target.name}`,
    efforts.map((id) => ({ id })),
  );
}

function* changeProblems(
  action: Target,
  watched: ProviderInfo,
  catalog: Catalog,
): Generator<Problem> {
  const targetId = action.provider ?? watched.id;
  const target = providerIn(catalog, targetId);
  if (!target) {
    yield unknown("action.provider", targetId, "a provider", catalog);
    return;
  }
  yield* effortProblems("action.effort", action.effort, target);

  const rows = action.modelMap ?? [];
  for (const [index, { source, targetEffort }] of rows.entries()) {
    const field = `action.modelMap.${index}`;
    if (!has(watched.families, source)) {
      yield unknown(
        `${field}.source`,
        source,
        `a model family of ${watched.name}`,
        watched.families,
      );
    } else if (rows.findIndex((row) => row.source === source) < index) {
      yield { field: `${field}.source`, message: `"${source}" already has a row` };
    }
    yield* effortProblems(`${field}.targetEffort`, targetEffort, target);
  }

  const setsSomething =
    action.model ?? action.effort ?? rows.find((row) => row.targetModel ?? row.targetEffort);
  if (target === watched && !setsSomething) {
    yield { field: "action.model", message: "choose another provider, a model or an effort" };
  }
}

function has(items: readonly Labelled[], id: string): boolean {
  return items.some((item) => item.id === id);
}

export function unknown(
  field: string,
  value: string,
  what: string,
  known: readonly { id: string }[],
): Problem {
  const choices = known.length > 0 ? `use ${known.map(({ id }) => id).join(", ")}` : "it has none";
  return { field, message: `"${value}" is not ${what} (${choices})` };
}
