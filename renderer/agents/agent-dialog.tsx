import { type ReactNode, useState } from "react";
import type { SavedAgent } from "#shared/agents/definitions.ts";
import { PERMISSION_LABELS, PERMISSIONS } from "#shared/agents/vocabulary.ts";
import type { ProviderListing } from "#shared/operations/accounts.ts";
import { FormDialog, problemIn } from "../app/form-dialog.tsx";
import { useAction } from "../data/act.ts";
import { ModelFields } from "../rules/editor/model-fields.tsx";
import { accountOptions, targetOptions } from "../rules/editor/options.ts";
import { TextField } from "../ui/field.tsx";
import { type Option, Select } from "../ui/select.tsx";

type Draft = Omit<SavedAgent, "id">;

const PERMISSION_HINTS: Record<(typeof PERMISSIONS)[number], string> = {
  "read-only": "It reads, and changes nothing.",
  ask: "It asks before a change. Unattended, nobody says yes.",
  edit: "It edits the project's files without asking.",
  auto: "The CLI's own reviewer decides what is safe.",
  full: "It runs any command, with no sandbox and no question.",
};

const PERMISSION_OPTIONS: Option<SavedAgent["permission"]>[] = [
  {
    value: null,
    label: "Default",
    hint: "Your CLI's own settings in a terminal. Read only in a trigger or a team.",
  },
  ...PERMISSIONS.map((value) => ({
    value,
    label: PERMISSION_LABELS[value],
    hint: PERMISSION_HINTS[value],
  })),
];

const NO_CHOICES = { accountId: null, model: null, effort: null };

interface AgentDialogProps {
  projectId: string;
  agent: SavedAgent | undefined;
  providers: ProviderListing[];
  onClose: () => void;
}

export function AgentDialog({ projectId, agent, providers, onClose }: AgentDialogProps): ReactNode {
  const usable = providers.find(({ installed, enabled }) => installed && enabled);
  const [draft, setDraft] = useState<Draft>(
    agent ?? { projectId, name: "", provider: usable?.id ?? "", permission: null, ...NO_CHOICES },
  );
  const change = (part: Partial<Draft>): void => setDraft({ ...draft, ...part });
  const save = useAction("agents_save", draft);
  const provider = providers.find(({ id }) => id === draft.provider);

  return (
    <FormDialog
      title={agent ? "Edit agent" : "New agent"}
      action={save}
      input={{ ...draft, name: draft.name.trim() || (provider?.name ?? "") }}
      shownFields={["name", "provider"]}
      removal={
        agent && {
          kind: "agent",
          item: agent,
          consequence: "Its open terminals and its conversations stay.",
        }
      }
      onClose={onClose}
    >
      <TextField
        label="Name"
        placeholder={provider?.name}
        takesFocus
        maxLength={80}
        value={draft.name}
        onChange={(name) => change({ name })}
        error={problemIn(save, "name")}
      />
      <Select
        label="Provider"
        options={targetOptions(providers)}
        value={draft.provider}
        onChange={(id) => change({ provider: id, ...NO_CHOICES })}
        hint={usable ? undefined : "No agent CLI was found on this machine."}
        error={problemIn(save, "provider")}
      />
      {provider && (
        <>
          <Select
            label="Account"
            options={accountOptions(provider, draft.accountId, "As the rules decide")}
            value={draft.accountId}
            onChange={(accountId) => change({ accountId })}
            hint={draft.accountId && "Pinned: no rule blocks, redirects or moves this agent."}
          />
          <ModelFields
            provider={provider}
            value={draft}
            onChange={change}
            noModel="Default model"
            noEffort="Default effort"
          />
        </>
      )}
      <Select
        label="Permissions"
        options={PERMISSION_OPTIONS}
        value={draft.permission}
        onChange={(permission) => change({ permission })}
        hint={PERMISSION_OPTIONS.find(({ value }) => value === draft.permission)?.hint}
      />
    </FormDialog>
  );
}
