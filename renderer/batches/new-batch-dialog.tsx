import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { countOf, formatCount } from "#shared/admission/words.ts";
import type { Output } from "#shared/operations/table.ts";
import { useLeaveGuard } from "../app/use-leave-guard.tsx";
import { act, useAction } from "../data/act.ts";
import { useQuery } from "../data/use-query.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { NumberField, TextField } from "../ui/field.tsx";
import { Callout } from "../ui/states.tsx";
import { Checkbox } from "../ui/toggles.tsx";
import { BLANK, defaultsOf, type Draft, ENDPOINT, toSpec } from "./draft.ts";
import { PlanView } from "./plan-view.tsx";
import { TargetFields } from "./target-fields.tsx";

export function NewBatchDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [draft, setDraft] = useState(BLANK);
  const [planned, setPlanned] = useState<Output<"batch_preview"> & { draft: Draft }>();
  const preview = useAction("batch_preview");
  const guard = useLeaveGuard(draft !== BLANK, onClose);
  const leave = (): void => guard.askBefore(onClose);

  async function plan(): Promise<void> {
    const answer = await preview.run(toSpec(draft));
    setPlanned(answer && { ...answer, draft });
  }

  if (planned) {
    return (
      <PlanStep
        {...planned}
        onBack={() => setPlanned(undefined)}
        onLeave={leave}
        onStarted={onClose}
      >
        {guard.question}
      </PlanStep>
    );
  }
  return (
    <Dialog
      title="New batch"
      size="medium"
      onClose={leave}
      onSubmit={() => void plan()}
      actions={
        <>
          {preview.error && (
            <p className="grow toned batch-words" data-tone="red" role="alert">
              {preview.error.message}
            </p>
          )}
          <Button onPress={onClose}>Cancel</Button>
          <Button
            type="submit"
            variant="primary"
            isPending={preview.isPending}
            isDisabled={!draft.file.trim() || !draft.prompt.trim() || !draft.target.place}
          >
            Show the plan
          </Button>
        </>
      }
    >
      <DraftFields
        draft={draft}
        change={(part) => setDraft((before) => ({ ...before, ...part }))}
      />
      {guard.question}
    </Dialog>
  );
}

function DraftFields({
  draft,
  change,
}: {
  draft: Draft;
  change: (part: Partial<Draft>) => void;
}): ReactNode {
  const defaults = defaultsOf(draft);

  async function browse(): Promise<void> {
    const chosen = await act("desktop_choose_path", { kind: "file", title: "Items" });
    if (chosen?.path) change({ file: chosen.path });
  }

  return (
    <>
      <TextField
        label="File of items"
        placeholder="CSV, TSV, JSON Lines or plain lines"
        takesFocus
        value={draft.file}
        onChange={(file) => change({ file })}
        after={<Button onPress={() => void browse()}>Choose…</Button>}
      />
      <TextField
        label="Prompt"
        rows={3}
        placeholder="Label this as bug, billing or idea: {{text}}"
        hint="{{column}} stands for each item's value. A plain line is {{text}}."
        value={draft.prompt}
        onChange={(prompt) => change({ prompt })}
      />
      <div className="columns">
        <TextField
          label="Key column (optional)"
          placeholder="id"
          value={draft.key}
          onChange={(key) => change({ key })}
        />
        <TextField
          label="Name"
          placeholder={defaults.job || "After the file"}
          value={draft.job}
          onChange={(job) => change({ job })}
        />
        <TextField
          label="Results, beside the file"
          placeholder={defaults.out || "After the name"}
          value={draft.out}
          onChange={(out) => change({ out })}
        />
      </div>
      <TargetFields label="Run on" value={draft.target} onChange={(target) => change({ target })} />

      <details className="batch-more">
        <summary className="row">
          <ChevronRight />
          Cost, checks and deadline
        </summary>
        <div className="stack">
          <div className="columns">
            <NumberField
              label="An item costs"
              unit="tokens"
              placeholder="Measured"
              min={0}
              value={draft.perItem}
              onChange={(perItem) => change({ perItem })}
            />
            <NumberField
              label="Keep of each gauge"
              unit="%"
              placeholder="0"
              min={0}
              max={99}
              isDisabled={draft.target.place === ENDPOINT}
              value={draft.keep}
              onChange={(keep) => change({ keep })}
            />
            <NumberField
              label="Items at once"
              placeholder="2"
              min={1}
              max={64}
              value={draft.concurrency}
              onChange={(concurrency) => change({ concurrency })}
            />
          </div>
          <TextField
            label="Each answer must match (a regular expression)"
            placeholder="^(bug|billing|idea)$"
            value={draft.expect}
            onChange={(expect) => change({ expect })}
          />
          <Checkbox
            label="It cannot wait for the next window"
            isSelected={draft.deadline}
            onChange={(deadline) => change({ deadline })}
          />
          {draft.deadline && (
            <TargetFields
              label="Reroute the rest to"
              value={draft.reroute}
              onChange={(reroute) => change({ reroute })}
            />
          )}
        </div>
      </details>
    </>
  );
}

interface PlanStepProps extends Output<"batch_preview"> {
  draft: Draft;
  onBack: () => void;
  onLeave: () => void;
  onStarted: () => void;
  children: ReactNode;
}

function PlanStep(props: PlanStepProps): ReactNode {
  const { draft, total, alreadyDone, plan, onBack, onLeave, onStarted, children } = props;
  const spec = toSpec(draft);
  const start = useAction("batch_start");
  const exists = useQuery("batch_list", {}).data?.batches.some(({ job }) => job === spec.job);

  return (
    <Dialog
      title={`The plan for "${spec.job}"`}
      size="medium"
      onClose={onLeave}
      onSubmit={() => void start.run(spec).then((started) => started && onStarted())}
      actions={
        <>
          <Button onPress={onBack}>Back</Button>
          <Button type="submit" variant="primary" isPending={start.isPending}>
            {plan.itemsNow + plan.itemsRerouted === 0 && plan.itemsLater > 0 ? "Queue it" : "Start"}
          </Button>
        </>
      }
    >
      <p className="soft">
        The file has {countOf(total, "item")}
        {alreadyDone > 0 && `, of which ${formatCount(alreadyDone)} have a result already`}. Nothing
        has been spent.
      </p>
      <PlanView plan={plan} />
      {exists && !start.isPending && alreadyDone === 0 && (
        <Callout tone="amber">
          A batch has this name already. Starting this one replaces its items and its results.
        </Callout>
      )}
      {start.error && <Callout tone="red">{start.error.message}</Callout>}
      {children}
    </Dialog>
  );
}
