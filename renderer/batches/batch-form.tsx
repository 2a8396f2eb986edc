import { type ReactNode, useState } from "react";
import { countOf, formatCount } from "#shared/admission/words.ts";
import type { Output } from "#shared/operations/table.ts";
import { useLeaveGuard } from "../app/use-leave-guard.tsx";
import { useAction } from "../data/act.ts";
import { useQuery } from "../data/use-query.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Callout } from "../ui/states.tsx";
import { Checkbox } from "../ui/toggles.tsx";
import { DraftFields } from "./draft-fields.tsx";
import { BLANK, describeFailure, type Draft, hasPlace, optionsIn, toSpec } from "./draft.ts";
import { Notices } from "./notices.tsx";
import { PlanView } from "./plan-view.tsx";

type Preview = Output<"batch_preview">;

/** Makes a batch or, from what was asked for before, changes one and carries it on. */
export function BatchForm({
  from = BLANK,
  onClose,
}: {
  from?: Draft;
  onClose: () => void;
}): ReactNode {
  const [draft, setDraft] = useState(from);
  const [planned, setPlanned] = useState<Preview & { spec: Draft }>();
  const preview = useAction("batch_preview");
  const guard = useLeaveGuard(draft !== from, onClose);
  const leave = (): void => guard.askBefore(onClose);
  const isNew = from === BLANK;
  const complaint = preview.error ? describeFailure(preview.error) : "";

  async function plan(asked: Draft): Promise<void> {
    const spec = toSpec(asked);
    const answer = await preview.run(spec);
    setPlanned(answer && { ...answer, spec });
  }

  if (planned) {
    return (
      <PlanStep
        {...planned}
        isNew={isNew}
        onRunWhatFits={(runWhatFits) => {
          setDraft({ ...draft, runWhatFits });
          void plan({ ...draft, runWhatFits });
        }}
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
      title={isNew ? "New batch" : `Edit "${from.job}"`}
      size="medium"
      onClose={leave}
      onSubmit={() => void plan(draft)}
      actions={
        <>
          {complaint && (
            <p className="grow toned batch-words" data-tone="red" role="alert">
              {complaint}
            </p>
          )}
          <Button onPress={onClose}>Cancel</Button>
          <Button
            type="submit"
            variant="primary"
            isPending={preview.isPending}
            isDisabled={!draft.file.trim() || !draft.prompt.trim() || !hasPlace(draft.target)}
          >
            Show the plan
          </Button>
        </>
      }
    >
      <DraftFields
        draft={{ value: draft, change: (part) => setDraft((before) => ({ ...before, ...part })) }}
        isNew={isNew}
        atFault={preview.error ? optionsIn(preview.error) : []}
      />
      {guard.question}
    </Dialog>
  );
}

interface PlanStepProps extends Preview {
  spec: Draft;
  isNew: boolean;
  onRunWhatFits: (runWhatFits: boolean) => void;
  onBack: () => void;
  onLeave: () => void;
  onStarted: () => void;
  children: ReactNode;
}

function PlanStep(props: PlanStepProps): ReactNode {
  const { spec, total, alreadyDone, plan, notices, isNew, onBack, onLeave, onStarted } = props;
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
        is spent until you start.
      </p>
      <PlanView plan={plan} />
      {(plan.canRunWhatFits || spec.runWhatFits) && (
        <Checkbox
          label="Run what fits now"
          hint="It uses what is left of this window, and only the rest waits."
          isSelected={spec.runWhatFits ?? false}
          onChange={props.onRunWhatFits}
        />
      )}
      {isNew && exists && !start.isPending && (
        <Callout tone="amber">A batch has this name already, and this one takes its place.</Callout>
      )}
      <Notices notices={notices} />
      {start.error && <Callout tone="red">{describeFailure(start.error)}</Callout>}
      {props.children}
    </Dialog>
  );
}
