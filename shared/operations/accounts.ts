import { z } from "zod";
import { WINDOWS } from "../quota/gauge.ts";
import { FATES, SIGNS, TIERS } from "../quota/provider.ts";
import { ACCOUNT_STATUSES } from "../quota/reading.ts";
import { Label } from "../rules/fields.ts";
import { Instant, Nothing, type OperationTable } from "./operation.ts";

const Labelled = z.object({ id: z.string(), label: z.string() });

/** A `ProviderInfo`, so a list of these is a `Catalog`. */
export const ProviderListing = z.object({
  id: z.string(),
  name: z.string(),
  command: z.string(),
  sign: z.enum(SIGNS),
  installed: z.boolean(),
  enabled: z.boolean(),
  windows: z.array(z.enum(WINDOWS)),
  pools: z.array(Labelled),
  families: z.array(Labelled.extend({ tier: z.enum(TIERS).nullable() })),
  efforts: z.array(z.string()),
  accountModel: z.enum(["many", "one", "plans"]),
  canMoveRunning: z.boolean(),
  canHandOver: z.boolean(),
  accounts: z.array(Labelled),
  formerAccounts: z.array(Labelled.extend({ fate: z.enum(FATES) })).optional(),
  models: z.array(Labelled.extend({ family: z.string().nullable(), efforts: z.array(z.string()) })),
});

const AccountListing = z.object({
  id: z.string(),
  provider: z.string(),
  label: z.string(),
  directory: z.string(),
  isDefault: z.boolean(),
  /** What the default account has and this one has not, such as "your memory". */
  lacks: z.array(z.string()),
  email: z.string().nullable(),
  plan: z.string().nullable(),
  status: z.enum(ACCOUNT_STATUSES),
  readAt: Instant.nullable(),
});

export type ProviderListing = z.output<typeof ProviderListing>;
export type AccountListing = z.output<typeof AccountListing>;

const Name = Label.min(1, "must not be empty").max(60, "must be at most 60 characters");

export const accountOperations = {
  providers_list: {
    summary: "Every provider, with its accounts, model groups and models.",
    input: Nothing,
    output: z.object({ providers: z.array(ProviderListing) }),
    effect: "read",
    callers: ["window", "cli", "phone"],
  },
  providers_switch: {
    summary: "Switch a provider on or off. One that is off is not read, shown or sent launches.",
    input: z.strictObject({ provider: z.string(), enabled: z.boolean() }),
    output: Nothing,
    effect: "write",
    callers: ["window", "cli"],
  },
  accounts_list: {
    summary: "Every account. Default accounts are found by themselves.",
    input: Nothing,
    output: z.object({ accounts: z.array(AccountListing) }),
    effect: "read",
    callers: ["window", "cli"],
  },
  accounts_add: {
    summary: "Watch another account's directory or, given none, make one to sign in to.",
    input: z.strictObject({
      provider: z.string(),
      name: Name,
      directory: z.string().min(1).optional(),
    }),
    output: z.object({ account: AccountListing }),
    effect: "write",
    callers: ["window", "cli"],
  },
  accounts_rename: {
    summary: "Change an account's label. Its id stays.",
    input: z.strictObject({ accountId: z.string(), label: Name }),
    output: Nothing,
    effect: "write",
    callers: ["window", "cli"],
  },
  uses_list: {
    summary: "What depends on an account, a project, a trigger, a saved agent, a team or a budget.",
    input: z.strictObject({
      kind: z.enum(["account", "project", "trigger", "agent", "team", "budget"]),
      id: z.string(),
    }),
    output: z.object({ uses: z.array(z.string()).describe('Such as `the rule "Overflow"`.') }),
    effect: "read",
    callers: ["window", "cli"],
  },
  accounts_remove: {
    summary: "Stop watching an account. Its directory and sign-in stay.",
    input: z.strictObject({ accountId: z.string() }),
    output: z.object({ directory: z.string(), rulesNamingIt: z.array(z.string()) }),
    effect: "destructive",
    callers: ["window", "cli"],
  },
} as const satisfies OperationTable;
