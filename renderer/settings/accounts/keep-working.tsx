import { Infinity as Endless } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { KeepWorking as Plan } from "#shared/operations/keep-working.ts";
import { isHandOver } from "#shared/rules/actions.ts";
import { act, useAction } from "../../data/act.ts";
import { useQuery } from "../../data/use-query.ts";
import { Badge, IconTile } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { Card, Row } from "../../ui/card.tsx";
import { ErrorCallout } from "../../ui/states.tsx";
import { SubmitDialog } from "../../ui/submit-dialog.tsx";
import { toast } from "../../ui/toast.tsx";
import { Checkbox, Switch } from "../../ui/toggles.tsx";
import { Setting } from "../setting.tsx";

/** The one switch for working on through a limit. It shows its rules before it saves them. */
export function KeepWorking(): ReactNode {
  const plan = useQuery("keep_working_get", {}).data;
  const [isAsking, setAsking] = useState(false);
  if (!plan || plan.rules.length === 0) return null;

  const needsAnswer = plan.isOn && plan.unenforced.length > 0;
  return (
    <Setting
      title="Keep working"
      detail="When a quota runs out, new launches and running agents go on: on a spare account, in another CLI, or at the reset."
      keywords="switch hand over move limit"
      lead={<IconTile icon={Endless} />}
      badge={needsAnswer && <Badge tone="amber">Cannot change CLI yet</Badge>}
    >
      {needsAnswer && (
        <Button size="small" onPress={() => setAsking(true)}>
          Review
        </Button>
      )}
      <Switch
        label="Keep working"
        isSelected={plan.isOn}
        onChange={(on) => (on ? setAsking(true) : void act("keep_working_set", { on }))}
      />
      {isAsking && <KeepWorkingDialog plan={plan} onClose={() => setAsking(false)} />}
    </Setting>
  );
}

function KeepWorkingDialog({ plan, onClose }: { plan: Plan; onClose: () => void }): ReactNode {
  const save = useAction("keep_working_set");
  const [accepts, setAccepts] = useState(false);
  const sendsElsewhere = plan.rules.some((rule) => isHandOver(rule));

  return (
    <SubmitDialog
      title="Keep working"
      size="medium"
      action={save}
      input={{ on: true, acceptTargetSettings: accepts }}
      submitLabel={plan.isOn ? "Save" : "Turn on"}
      onDone={() => toast("Keep working is on")}
      onClose={onClose}
    >
      <ErrorCallout error={save.error} />
      <p className="soft">
        These are ordinary rules, which you can edit later.
        {sendsElsewhere && " A hand-over sends the conversation to the other CLI's company."} Your
        providers' terms apply.
      </p>
      <Card isList label="Rules">
        {plan.rules.map(({ id, title, sentence, isSaved }) => (
          <Row key={id} title={title} detail={sentence}>
            {isSaved && <Badge>Saved</Badge>}
          </Row>
        ))}
      </Card>
      {plan.unenforced.length > 0 && (
        <Checkbox
          label="Change CLI without the restrictions that cannot follow"
          hint={`${plan.unenforced.join(" ")} Unless you accept that, work stays on its own CLI.`}
          isSelected={accepts}
          onChange={setAccepts}
        />
      )}
    </SubmitDialog>
  );
}
