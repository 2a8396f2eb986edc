import { type ReactNode, useState } from "react";
import type { FolderListing } from "#shared/operations/folders.ts";
import { FormDialog, problemIn } from "../../app/form-dialog.tsx";
import { useAction } from "../../data/act.ts";
import { useQuery } from "../../data/use-query.ts";
import { ChooseButton } from "../../ui/choose-path.tsx";
import { TextField } from "../../ui/field.tsx";
import { Checkbox } from "../../ui/toggles.tsx";

interface FolderDialogProps {
  /** Null for a new one. */
  listing: FolderListing | null;
  onClose: () => void;
}

export function FolderDialog({ listing, onClose }: FolderDialogProps): ReactNode {
  const providers = useQuery("providers_list", {}).data?.providers ?? [];
  const [folder, setFolder] = useState(listing?.shortFolder ?? "");
  const [accountIds, setAccountIds] = useState(
    listing?.accounts.flatMap(({ id, isMissing }) => (isMissing ? [] : id)) ?? [],
  );
  const save = useAction("folders_set", [folder, accountIds]);

  return (
    <FormDialog
      title={listing ? "Edit folder" : "Add a folder"}
      size="small"
      action={save}
      input={{ folder, accountIds }}
      shownFields={["folder", "accountIds"]}
      onClose={onClose}
    >
      <TextField
        label="Folder"
        placeholder="~/work"
        value={folder}
        onChange={setFolder}
        isDisabled={listing !== null}
        takesFocus={listing === null}
        error={problemIn(save, "folder")}
        after={!listing && <ChooseButton kind="folder" title="Work folder" onChoose={setFolder} />}
      />
      <div className="stack">
        <p className="hint">
          A launch starts on the account that you tick first. A CLI with none ticked is refused
          here.
        </p>
        {providers.flatMap(({ name, accounts }) => {
          const ticked = accountIds.filter((id) => accounts.some((account) => account.id === id));
          return accounts.map(({ id, label }) => (
            <Checkbox
              key={id}
              label={`${name} (${label})`}
              {...(ticked.length > 1 && ticked[0] === id && { hint: "Launches start here" })}
              isSelected={ticked.includes(id)}
              onChange={(isOn) =>
                setAccountIds(
                  isOn ? [...accountIds, id] : accountIds.filter((other) => other !== id),
                )
              }
            />
          ));
        })}
        {accountIds.length === 0 && problemIn(save, "accountIds") && (
          <p role="alert" className="toned" data-tone="red">
            {problemIn(save, "accountIds")}
          </p>
        )}
      </div>
    </FormDialog>
  );
}
