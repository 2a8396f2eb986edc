import type { ReactNode } from "react";
import { accountName } from "#shared/quota/words.ts";
import { useQuery } from "../data/use-query.ts";
import { TextField } from "../ui/field.tsx";
import { Select } from "../ui/select.tsx";
import { ENDPOINT, type TargetDraft } from "./draft.ts";

interface TargetFieldsProps {
  label: string;
  value: TargetDraft;
  onChange: (value: TargetDraft) => void;
}

export function TargetFields({ label, value, onChange }: TargetFieldsProps): ReactNode {
  const providers = useQuery("providers_list", {}).data?.providers ?? [];
  const budgets = useQuery("budgets_list", {}).data?.budgets ?? [];
  const change = (part: Partial<TargetDraft>): void => onChange({ ...value, ...part });

  const accounts = providers
    .filter(({ installed }) => installed)
    .flatMap((provider) => provider.accounts);
  const models =
    providers.find((provider) => provider.accounts.some(({ id }) => id === value.place))?.models ??
    [];

  return (
    <>
      <div className="columns">
        <Select
          label={label}
          value={value.place}
          onChange={(place) => change({ place, model: "" })}
          options={[
            ...accounts.map(({ id }) => ({ value: id, label: accountName(providers, id) })),
            { value: ENDPOINT, label: "An OpenAI-compatible endpoint" },
          ]}
        />
        {models.length === 0 ? (
          <TextField
            label="Model"
            placeholder={value.place === ENDPOINT ? "Required" : "The CLI's default"}
            value={value.model}
            onChange={(model) => change({ model })}
          />
        ) : (
          <Select
            label="Model"
            value={value.model}
            onChange={(model) => change({ model })}
            options={[
              { value: "", label: "The CLI's default" },
              ...models.map((model) => ({ value: model.id, label: model.label })),
            ]}
          />
        )}
        <Select
          label="Budget"
          value={value.budget}
          onChange={(budget) => change({ budget })}
          options={[
            { value: null, label: "None" },
            ...budgets.map(({ name }) => ({ value: name, label: name })),
          ]}
        />
      </div>
      {value.place === ENDPOINT && (
        <div className="columns">
          <TextField
            label="Address"
            placeholder="http://127.0.0.1:8080/v1"
            value={value.url}
            onChange={(url) => change({ url })}
          />
          <TextField
            label="Variable that holds its key (optional)"
            placeholder="MY_API_KEY"
            value={value.keyEnv}
            onChange={(keyEnv) => change({ keyEnv })}
          />
        </div>
      )}
    </>
  );
}
