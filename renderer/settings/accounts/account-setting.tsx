import { Pencil, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { dotted } from "#shared/agents/words.ts";
import type { AccountListing } from "#shared/operations/accounts.ts";
import type { Catalog } from "#shared/quota/provider.ts";
import { capitalise, listed, providerName } from "#shared/quota/words.ts";
import { act, useAction } from "../../data/act.ts";
import { Button, IconButton } from "../../ui/button.tsx";
import { ConfirmRemoval } from "../../ui/confirm-removal.tsx";
import { TextField } from "../../ui/field.tsx";
import { ProviderSign } from "../../ui/provider-sign.tsx";
import { SubmitDialog } from "../../ui/submit-dialog.tsx";
import { toast } from "../../ui/toast.tsx";
import { StatusBadge } from "../../usage/status-badge.tsx";
import { Setting } from "../setting.tsx";
import { startSignIn } from "./signing-in.ts";

interface AccountSettingProps {
  account: AccountListing;
  providers: Catalog;
  /** Another account with the same sign-in. */
  twin: AccountListing | undefined;
}

export function AccountSetting(props: AccountSettingProps): ReactNode {
  const { account } = props;
  const [dialog, setDialog] = useState<"rename" | "remove" | null>(null);
  const provider = providerName(props.providers, account.provider);
  const facts = dotted([provider, account.plan && capitalise(account.plan), account.email]);
  const close = (): void => setDialog(null);

  async function remove(): Promise<void> {
    close();
    if (await act("accounts_remove", { accountId: account.id })) toast(`Removed ${account.label}.`);
  }

  return (
    <Setting
      title={account.label}
      detail={
        <>
          <div className="truncate" title={facts}>
            {facts}
          </div>
          {props.twin && (
            <div className="toned" data-tone="amber">
              Same sign-in as {props.twin.label}, so they may share one quota.
            </div>
          )}
          {account.lacks.length > 0 && <div>Lacks {listed(account.lacks)}.</div>}
        </>
      }
      keywords={`${facts} ${account.id} sign in rename remove`}
      lead={<ProviderSign name={provider} />}
      badge={<StatusBadge account={account} />}
    >
      {(account.status === "signed-out" || !account.readAt) && (
        <Button size="small" onPress={() => startSignIn(account)}>
          Sign in
        </Button>
      )}
      {!account.isDefault && (
        <IconButton icon={Trash2} label="Remove" onPress={() => setDialog("remove")} />
      )}
      <IconButton icon={Pencil} label="Rename" onPress={() => setDialog("rename")} />
      {dialog === "rename" && <RenameDialog account={account} onClose={close} />}
      {dialog === "remove" && (
        <ConfirmRemoval
          title={`Remove ${account.label}?`}
          thing={{ kind: "account", id: account.id }}
          onCancel={close}
          onConfirm={() => void remove()}
        >
          <p>Spillway stops watching it. Your conversations stay, and so does its sign-in, in:</p>
          <code>{account.directory}</code>
        </ConfirmRemoval>
      )}
    </Setting>
  );
}

function RenameDialog(props: { account: AccountListing; onClose: () => void }): ReactNode {
  const { account, onClose } = props;
  const [label, setLabel] = useState(account.label);
  const rename = useAction("accounts_rename", label);

  return (
    <SubmitDialog
      title="Rename account"
      action={rename}
      input={{ accountId: account.id, label }}
      submitLabel="Rename"
      isIncomplete={!label.trim()}
      onClose={onClose}
    >
      <TextField
        label="Name"
        takesFocus
        maxLength={60}
        value={label}
        onChange={setLabel}
        hint={`Its id stays ${account.id}, so rules and scripts keep working.`}
        error={rename.error?.message}
      />
    </SubmitDialog>
  );
}
