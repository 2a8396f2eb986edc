import type { ReactNode } from "react";
import { providerIn, type ProviderInfo } from "#shared/quota/provider.ts";
import type { Threshold } from "#shared/rules/rule.ts";
import { NEAR_RESET_MINUTES } from "#shared/rules/vocabulary.ts";
import { formatDuration, MINUTE } from "#shared/time.ts";
import { NumberField } from "../../ui/field.tsx";
import { optionsOf, Select } from "../../ui/select.tsx";
import { Slider } from "../../ui/slider.tsx";
import { Segmented } from "../../ui/toggles.tsx";
import type { Editing } from "./editing.ts";
import { watchProvider } from "./edits.ts";
import { accountOptions, labelledOptions, watchOptions, windowOptions } from "./options.ts";

const COMPARATORS = optionsOf({ reaches: "reaches", "drops-under": "drops under" });

const NEAR_RESET = [
  { value: null, label: "Any time" },
  ...NEAR_RESET_MINUTES.map((value) => ({
    value,
    label: value > 60 ? formatDuration(value * MINUTE) : `${value} min`,
  })),
];

export function WatchFields({ editing }: { editing: Editing }): ReactNode {
  const { draft, providers, watched, setDraft, setCondition } = editing;
  const { accountId, pool, comparator } = draft.condition;
  const isPerLaunch =
    comparator === "reaches" && watched.accountModel !== "plans" && "scope" in draft.action;

  return (
    <>
      <Select
        label="Provider"
        options={watchOptions(providers)}
        value={watched.id}
        onChange={(id) =>
          setDraft(watchProvider(draft, providerIn(providers, id) ?? watched, providers))
        }
      />
      <Select
        label="Account"
        hint={
          accountId === null &&
          (isPerLaunch
            ? "Watches every account. A launch goes by the one that it would use."
            : "Watches every account, and goes by the fullest.")
        }
        options={accountOptions(watched, accountId, "Most constrained")}
        value={accountId}
        onChange={(id) => setCondition({ accountId: id })}
      />
      {(watched.pools.length > 0 || pool !== null) && (
        <Select
          label="Model group"
          options={labelledOptions(watched.pools, pool, {
            none: "All groups",
            missing: "No longer reported",
          })}
          value={pool}
          onChange={(id) => setCondition({ pool: id })}
        />
      )}
    </>
  );
}

interface ThresholdFieldsProps {
  watched: ProviderInfo;
  value: Threshold;
  onChange: (change: Partial<Threshold>) => void;
}

export function ThresholdFields({ watched, value, onChange }: ThresholdFieldsProps): ReactNode {
  const setPercent = (percent: number | null): void => {
    // With no number the rule is incomplete, and cannot be saved.
    onChange({ percent: percent ?? Number.NaN });
  };

  return (
    <>
      <Segmented
        label="Comparison"
        options={COMPARATORS}
        value={value.comparator}
        onChange={(comparator) => onChange({ comparator })}
      />
      <div className="columns">
        <NumberField
          label="Threshold"
          unit="%"
          isRequired
          min={1}
          max={100}
          value={value.percent}
          onChange={setPercent}
        />
        <Select
          label="Window"
          options={windowOptions(watched)}
          value={value.window}
          onChange={(window) => onChange({ window })}
        />
      </div>
      <Slider
        label="Percent used"
        min={1}
        max={100}
        value={value.percent || 1}
        onChange={setPercent}
      />
    </>
  );
}

export function SecondConditionFields({
  editing,
  value,
}: {
  editing: Editing;
  value: Threshold;
}): ReactNode {
  return (
    <>
      <p className="hint">This must hold too, on the same account.</p>
      <ThresholdFields
        watched={editing.watched}
        value={value}
        onChange={(change) => editing.setCondition({ second: { ...value, ...change } })}
      />
    </>
  );
}

export function NearResetField({
  editing: { draft, setCondition },
}: {
  editing: Editing;
}): ReactNode {
  return (
    <>
      <p className="hint">Act only this close to the reset of the gauge that met the threshold.</p>
      <Segmented
        label="Only near the reset"
        options={NEAR_RESET}
        value={draft.condition.withinMinutesOfReset}
        onChange={(withinMinutesOfReset) => setCondition({ withinMinutesOfReset })}
      />
    </>
  );
}
