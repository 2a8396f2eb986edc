import "./action-card.css";
import { Route } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { ProviderListing } from "#shared/operations/accounts.ts";
import type { LaunchControls } from "#shared/operations/launches.ts";
import { act, useAction } from "../data/act.ts";
import { ModelFields } from "../rules/editor/model-fields.tsx";
import { accountOptions, targetOptions } from "../rules/editor/options.ts";
import { Badge } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { Popover } from "../ui/popover.tsx";
import { optionsOf, Select } from "../ui/select.tsx";
import { Callout } from "../ui/states.tsx";
import { Countdown } from "../ui/time.tsx";
import { Checkbox } from "../ui/toggles.tsx";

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

  return (
    <section className="action-card" data-tone={override ? "amber" : undefined} aria-label={TITLE}>
      <div className="row">
        <Route />
        <h3 className="grow">{TITLE}</h3>
        {override && <Badge tone="amber">On</Badge>}
      </div>
      {override ? (
        <>
          <p className="soft">{override.text}</p>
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
            <OverrideForm providers={providers} onDone={() => setOpen(false)} />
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

function OverrideForm(props: { providers: ProviderListing[]; onDone: () => void }): ReactNode {
  const { providers, onDone } = props;
  const targets = targetOptions(providers);
  const [place, setPlace] = useState<Place>({
    provider: targets.find(({ isDisabled }) => !isDisabled)?.value ?? "",
    ...UNCHANGED,
  });
  const [duration, setDuration] = useState<keyof typeof DURATIONS>("hour");
  const [everyProvider, setEveryProvider] = useState(true);
  const set = useAction("launch_override_set");
  const target = providers.find(({ id }) => id === place.provider);

  function submit(): void {
    const lasts = duration === "hour" ? { minutes: 60 } : duration;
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
      <Checkbox
        label="Send launches of other CLIs here too"
        hint="It takes the place of redirects and changes. Blocks still apply."
        isSelected={everyProvider}
        onChange={setEveryProvider}
      />
      {set.error && <Callout tone="red">{set.error.message}</Callout>}
      <Button variant="primary" isDisabled={!target} isPending={set.isPending} onPress={submit}>
        Turn on
      </Button>
    </>
  );
}
