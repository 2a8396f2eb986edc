import "./action-card.css";
import { Route } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { ProviderListing } from "#shared/operations/accounts.ts";
import type { LaunchControls } from "#shared/operations/launches.ts";
import type { AccountUsage } from "#shared/operations/usage.ts";
import { nextReset } from "#shared/quota/levels.ts";
import { accountName, capitalise, formatPercent } from "#shared/quota/words.ts";
import { accountsLeft } from "#shared/rules/override.ts";
import { formatDuration, formatInstant } from "#shared/time.ts";
import { act, useAction } from "../data/act.ts";
import { useNow } from "../data/use-now.ts";
import { useQuery } from "../data/use-query.ts";
import { ModelFields } from "../rules/editor/model-fields.tsx";
import { absence, accountOptions, targetOptions } from "../rules/editor/options.ts";
import { Badge } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { Popover } from "../ui/popover.tsx";
import { optionsOf, Select } from "../ui/select.tsx";
import { Callout, ErrorCallout } from "../ui/states.tsx";
import { Countdown } from "../ui/time.tsx";
import { Checkbox } from "../ui/toggles.tsx";
import { hasRoom } from "./levels.ts";

const TITLE = "Temporary launch override";

const DURATIONS = {
  hour: "For an hour",
  "until-reset": "Until the next reset",
  "until-off": "Until turned off",
};

interface OverrideCardProps {
  override: LaunchControls["override"];
  providers: ProviderListing[];
}

export function OverrideCard({ override, providers }: OverrideCardProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const accounts = useQuery("usage_overview", {}).data?.accounts ?? [];

  return (
    <section className="action-card" data-tone={override ? "amber" : undefined} aria-label={TITLE}>
      <div className="row">
        <Route />
        <h3 className="grow">{TITLE}</h3>
        {override && <Badge tone="amber">{override.problem ? "Skipped" : "On"}</Badge>}
      </div>
      {override ? (
        <>
          <p className="soft">{override.text}</p>
          {override.problem && <Callout tone="amber">{capitalise(override.problem)}.</Callout>}
          <div className="row">
            <span className="hint grow">
              {override.until ? (
                <>
                  <Countdown to={override.until} /> left
                </>
              ) : (
                DURATIONS["until-off"]
              )}
            </span>
            <Button size="small" onPress={() => void act("launch_override_clear", {})}>
              Turn off
            </Button>
          </div>
        </>
      ) : (
        <>
          <p className="hint">Send new launches to one provider, account or model for a while.</p>
          <Popover
            title="Set an override"
            width={400}
            placement="left top"
            isOpen={isOpen}
            onOpenChange={setOpen}
            trigger={<Button size="small">Set an override</Button>}
          >
            <OverrideForm providers={providers} accounts={accounts} onDone={() => setOpen(false)} />
          </Popover>
        </>
      )}
    </section>
  );
}

const UNCHANGED = { accountId: null, model: null, effort: null };

interface Place {
  provider: string;
  accountId: string | null;
  model: string | null;
  effort: string | null;
}

interface OverrideFormProps {
  providers: ProviderListing[];
  accounts: AccountUsage[];
  onDone: () => void;
}

function firstWithRoom(providers: ProviderListing[], accounts: AccountUsage[]): Place {
  const usable = providers.filter((provider) => !absence(provider));
  const open = accounts.filter(
    (account) => hasRoom(account) && usable.some(({ id }) => id === account.provider),
  );
  const account = open.find(({ gauges }) => gauges.length > 0) ?? open[0];
  const target = usable.find(({ id }) => id === account?.provider) ?? usable[0];
  const isUsual = target?.accountModel !== "many" || target.accounts[0]?.id === account?.id;
  return {
    ...UNCHANGED,
    provider: target?.id ?? "",
    accountId: isUsual ? null : (account?.id ?? null),
  };
}

function OverrideForm({ providers, accounts, onDone }: OverrideFormProps): ReactNode {
  const targets = targetOptions(providers);
  const [place, setPlace] = useState(() => firstWithRoom(providers, accounts));
  const [chosenReset, setReset] = useState<string>();
  const now = useNow();
  const [duration, setDuration] = useState<keyof typeof DURATIONS>("hour");
  const [everyProvider, setEveryProvider] = useState(true);
  const set = useAction("launch_override_set", [place, duration, everyProvider, chosenReset]);
  const target = providers.find(({ id }) => id === place.provider);

  const own = accounts.filter(({ id, provider }) =>
    place.accountId ? id === place.accountId : provider === place.provider,
  );
  const used = target?.accountModel === "plans" ? (own.find(hasRoom) ?? own[0]) : own[0];
  const resets = accountsLeft({ ...place, everyProvider }, accounts).map(({ id, gauges }) =>
    gauges.flatMap(({ label, usedPercent, resetsAt }) =>
      resetsAt
        ? {
            usedPercent,
            resetsAt,
            value: `${id} ${label}`,
            label: `${label} of ${accountName(providers, id)}, in ${formatDuration(Date.parse(resetsAt) - now)}`,
            hint: `${formatPercent(usedPercent)} used. Resets ${formatInstant(Date.parse(resetsAt))}`,
          }
        : [],
    ),
  );
  const reset = resets.flat().find(({ value }) => value === chosenReset) ?? nextReset(resets);

  function submit(): void {
    const lasts = {
      hour: { minutes: 60 },
      "until-reset": reset ? { until: reset.resetsAt } : ("until-reset" as const),
      "until-off": "until-off" as const,
    }[duration];
    void set.run({ ...place, everyProvider, lasts }).then((done) => done && onDone());
  }

  return (
    <>
      <div className="columns">
        <Select
          label="Provider"
          options={targets}
          value={place.provider}
          onChange={(provider) => setPlace({ provider, ...UNCHANGED })}
        />
        {target?.accountModel === "many" && (
          <Select
            label="Account"
            options={accountOptions(target, place.accountId, "Its usual account")}
            value={place.accountId}
            onChange={(accountId) => setPlace({ ...place, accountId })}
          />
        )}
      </div>
      {used && !hasRoom(used) && (
        <Callout tone="amber">
          {accountName(providers, used.id)} {troubleWith(used)}.
        </Callout>
      )}
      {target && (
        <ModelFields
          provider={target}
          noModel="As launched"
          value={place}
          onChange={(choice) => setPlace({ ...place, ...choice })}
        />
      )}
      <Select
        label="Lasts"
        options={optionsOf(DURATIONS)}
        value={duration}
        onChange={setDuration}
      />
      {duration === "until-reset" && reset && (
        <Select
          label="Reset of"
          hint={reset.hint}
          options={resets.flat()}
          value={reset.value}
          onChange={setReset}
        />
      )}
      <Checkbox
        label="Send launches of other CLIs here too"
        hint="It takes the place of redirects and changes. Blocks still apply."
        isSelected={everyProvider}
        onChange={setEveryProvider}
      />
      <ErrorCallout error={set.error} />
      <Button variant="primary" isDisabled={!target} isPending={set.isPending} onPress={submit}>
        Turn on
      </Button>
    </>
  );
}

function troubleWith({ status, mayBill }: AccountUsage): string {
  if (status === "signed-out") return "is signed out";
  return mayBill ? "may bill for this work" : "has little or no room left";
}
