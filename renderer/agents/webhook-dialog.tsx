import { type ReactNode, useState } from "react";
import type { Trigger } from "#shared/agents/definitions.ts";
import { act } from "../data/act.ts";
import { useQuery } from "../data/use-query.ts";
import { Button } from "../ui/button.tsx";
import { CopyLine } from "../ui/copy-line.tsx";
import { Confirm, Dialog } from "../ui/dialog.tsx";
import { Callout, Loaded } from "../ui/states.tsx";

interface WebhookDialogProps {
  trigger: Trigger;
  onClose: () => void;
}

export function WebhookDialog({ trigger: { id, name }, onClose }: WebhookDialogProps): ReactNode {
  const [isRenewing, setRenewing] = useState(false);

  return (
    <Dialog
      title={`Webhook of ${name}`}
      size="medium"
      onClose={onClose}
      actions={
        <>
          <div className="grow">
            <Button variant="ghost" onPress={() => setRenewing(true)}>
              New secret…
            </Button>
          </div>
          <Button onPress={onClose}>Done</Button>
        </>
      }
    >
      <Loaded query={useQuery("webhook_get", { id })}>
        {({ url, secret, isListening }) => (
          <>
            <p className="soft">
              Only programs on this machine can reach it. The body of a call goes to the agent as
              data, after the brief.
            </p>
            {!isListening && (
              <Callout
                tone="amber"
                action={
                  <Button size="small" onPress={() => void act("webhook_port_set", { port: null })}>
                    Use another port
                  </Button>
                }
              >
                Spillway is not listening. Another program may hold the port.
              </Callout>
            )}
            <Copyable label="Address" text={url} />
            <Copyable label="Secret" text={secret} />
            <Copyable
              label="Example"
              text={`curl ${url} -H "Authorization: Bearer ${secret}" -d "The build failed"`}
            />
          </>
        )}
      </Loaded>
      {isRenewing && (
        <Confirm
          title="Replace the secret?"
          confirmLabel="Replace"
          onConfirm={() => void act("webhook_renew", { id }).then(() => setRenewing(false))}
          onCancel={() => setRenewing(false)}
        >
          Calls with the old one are refused from now on.
        </Confirm>
      )}
    </Dialog>
  );
}

function Copyable({ label, text }: { label: string; text: string }): ReactNode {
  return (
    <div className="field">
      <span className="field-label">{label}</span>
      <CopyLine text={text} label={`Copy the ${label.toLowerCase()}`} />
    </div>
  );
}
