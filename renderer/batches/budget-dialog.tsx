import { pick } from "es-toolkit";
import { type ReactNode, useState } from "react";
import { type Budget, type BudgetWindow, NO_LIMITS } from "#shared/admission/budget.ts";
import { localTimeZone } from "#shared/agents/vocabulary.ts";
import { useAction } from "../data/act.ts";
import { NumberField, TextField } from "../ui/field.tsx";
import { optionsOf, Select } from "../ui/select.tsx";
import { ErrorCallout } from "../ui/states.tsx";
import { SubmitDialog } from "../ui/submit-dialog.tsx";

const KINDS = optionsOf<BudgetWindow["kind"]>({
  daily: "Every day",
  weekly: "Every Monday",
  monthly: "Every month",
  rolling: "Rolling hours",
  never: "Never",
});

const LIMIT_NAMES = Object.keys(NO_LIMITS) as (keyof typeof NO_LIMITS)[];

interface BudgetDialogProps {
  /** Without it, a new one is made. */
  budget?: Budget;
  taken?: string[];
  onClose: () => void;
}

function windowOfKind(kind: BudgetWindow["kind"], before: BudgetWindow): BudgetWindow {
  if (kind === "never") return { kind };
  if (kind === "rolling") return { kind, hours: 24 };
  return { kind, timeZone: "timeZone" in before ? before.timeZone : localTimeZone() };
}

export function BudgetDialog({ budget, taken = [], onClose }: BudgetDialogProps): ReactNode {
  const [name, setName] = useState(budget?.name ?? "");
  const [limits, setLimits] = useState(budget ? pick(budget, LIMIT_NAMES) : NO_LIMITS);
  const limitField = (limit: keyof typeof NO_LIMITS, label: string, min: number): ReactNode => (
    <NumberField
      label={label}
      placeholder="No limit"
      min={min}
      value={limits[limit]}
      onChange={(value) => setLimits((before) => ({ ...before, [limit]: value }))}
    />
  );
  const [window, setWindow] = useState(budget?.window ?? windowOfKind("daily", { kind: "never" }));
  const save = useAction("budgets_set");
  const isTaken = taken.some((other) => other.toLowerCase() === name.trim().toLowerCase());

  return (
    <SubmitDialog
      title={budget ? "Edit budget" : "New budget"}
      action={save}
      input={{ name: name.trim(), ...limits, window }}
      isIncomplete={
        !name.trim() || Object.values(limits).every((limit) => limit === null) || isTaken
      }
      onClose={onClose}
    >
      <div className="columns">
        <TextField
          label="Name"
          placeholder="Free tier"
          takesFocus={!budget}
          isDisabled={Boolean(budget)}
          error={isTaken ? "A budget has this name already." : undefined}
          value={name}
          onChange={setName}
        />
      </div>
      <div className="columns">
        {limitField("tokens", "Tokens allowed", 0)}
        {limitField("requests", "Requests allowed", 0)}
      </div>
      <div className="columns">
        <Select
          label="Resets"
          options={KINDS}
          value={window.kind}
          onChange={(kind) => setWindow(windowOfKind(kind, window))}
        />
        {"timeZone" in window && (
          <TextField
            label="Time zone"
            value={window.timeZone}
            onChange={(timeZone) => setWindow({ ...window, timeZone })}
          />
        )}
        {window.kind === "rolling" && (
          <NumberField
            label="Length"
            unit="hours"
            value={window.hours || null}
            onChange={(hours) => setWindow({ ...window, hours: hours ?? 0 })}
          />
        )}
      </div>
      <div className="columns">
        {limitField("tokensPerMinute", "Tokens a minute", 1)}
        {limitField("requestsPerMinute", "Requests a minute", 1)}
      </div>
      <ErrorCallout error={save.error} />
    </SubmitDialog>
  );
}
