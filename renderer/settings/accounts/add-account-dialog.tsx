import { type ReactNode, useState } from "react";
import type { ProviderListing } from "#shared/operations/accounts.ts";
import { useAction } from "../../data/act.ts";
import { absence, offered, whyOneAccount } from "../../rules/editor/options.ts";
import { ChooseButton } from "../../ui/choose-path.tsx";
import { TextField } from "../../ui/field.tsx";
import { Select } from "../../ui/select.tsx";
import { ErrorCallout } from "../../ui/states.tsx";
import { SubmitDialog } from "../../ui/submit-dialog.tsx";
import { startSignIn } from "./signing-in.ts";

function whyNot(provider: ProviderListing): string | undefined {
  return provider.accountModel === "many" ? absence(provider) : whyOneAccount(provider);
}

interface AddAccountProps {
  providers: ProviderListing[];
  onClose: () => void;
}

export function AddAccountDialog({ providers, onClose }: AddAccountProps): ReactNode {
  const [provider, setProvider] = useState(providers.find((each) => !whyNot(each))?.id ?? "");
  const [name, setName] = useState("");
  const [typedFolder, setFolder] = useState("");
  const add = useAction("accounts_add", [provider, name, typedFolder]);
  const directory = typedFolder.trim() || undefined;

  return (
    <SubmitDialog
      title="Add account"
      action={add}
      input={{ provider, name, directory }}
      submitLabel={directory ? "Add" : "Add and sign in"}
      isIncomplete={!provider || !name.trim()}
      onDone={({ account }) => !directory && startSignIn(account)}
      onClose={onClose}
    >
      <Select
        label="Provider"
        value={provider}
        onChange={setProvider}
        options={providers.map((each) => offered(each.id, each.name, whyNot(each)))}
      />
      <TextField
        label="Name"
        placeholder="Work"
        takesFocus
        maxLength={60}
        value={name}
        onChange={setName}
      />
      <TextField
        label="Folder (optional)"
        hint="Leave it empty for a new one that shares your settings, MCP servers and conversations."
        value={typedFolder}
        onChange={setFolder}
        after={<ChooseButton kind="folder" title="Account folder" onChoose={setFolder} />}
      />
      <ErrorCallout error={add.error} />
    </SubmitDialog>
  );
}
