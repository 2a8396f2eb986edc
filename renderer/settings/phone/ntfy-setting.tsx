import { BellRing } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { PhoneStatus } from "#shared/operations/phone.ts";
import { act, useAction } from "../../data/act.ts";
import { IconTile } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { TextField } from "../../ui/field.tsx";
import { Callout, ErrorCallout } from "../../ui/states.tsx";
import { SubmitDialog } from "../../ui/submit-dialog.tsx";
import { toast } from "../../ui/toast.tsx";
import { Setting } from "../setting.tsx";

type Alerts = PhoneStatus["alerts"];

export function NtfySetting({ alerts }: { alerts: Alerts }): ReactNode {
  const [isChanging, setChanging] = useState(false);
  const test = useAction("phone_alerts_test");

  return (
    <Setting
      title="ntfy topic"
      detail={alerts?.topicUrl ?? "Subscribe to it in the ntfy app, and alerts arrive there."}
      keywords="push notifications channel"
      lead={<IconTile icon={BellRing} />}
      below={
        alerts?.failure && <Callout tone="red">The last one was not sent. {alerts.failure}</Callout>
      }
    >
      {alerts && (
        <Button
          size="small"
          isPending={test.isPending}
          onPress={() => void test.run({}).then((sent) => sent && toast("Sent"))}
        >
          Send a test
        </Button>
      )}
      <Button size="small" onPress={() => setChanging(true)}>
        {alerts ? "Change" : "Set up"}
      </Button>
      {isChanging && <TopicDialog alerts={alerts} onClose={() => setChanging(false)} />}
    </Setting>
  );
}

function TopicDialog({ alerts, onClose }: { alerts: Alerts; onClose: () => void }): ReactNode {
  const [topic, setTopic] = useState(() => alerts?.topicUrl ?? unguessableTopic());
  const [token, setToken] = useState("");
  const save = useAction("phone_alerts_set", [topic, token]);

  return (
    <SubmitDialog
      title="ntfy topic"
      action={save}
      input={{ topic, token: token || undefined }}
      aside={
        alerts && (
          <Button
            variant="danger"
            onPress={() => void act("phone_alerts_set", { topic: null }).then(onClose)}
          >
            Remove
          </Button>
        )
      }
      onClose={onClose}
    >
      <TextField
        label="Topic"
        hint="Its server sees your alerts: account labels, percentages and rules. On ntfy.sh, so does anyone who guesses the name."
        takesFocus
        value={topic}
        onChange={setTopic}
      />
      <TextField
        label="Access token (optional)"
        placeholder={alerts?.hasToken ? "Kept, unless the topic changes" : "For a protected topic"}
        isSecret
        value={token}
        onChange={setToken}
      />
      <ErrorCallout error={save.error} />
    </SubmitDialog>
  );
}

function unguessableTopic(): string {
  return `https://ntfy.sh/spillway-${crypto.randomUUID().replaceAll("-", "").slice(-16)}`;
}
