import type { ReactNode } from "react";
import { capitalise } from "#shared/quota/words.ts";
import type { Input } from "../data/transport.ts";
import { useQuery } from "../data/use-query.ts";
import { Confirm } from "./dialog.tsx";
import { Callout, ErrorCallout } from "./states.tsx";

interface ConfirmRemovalProps {
  title: string;
  thing: Input<"uses_list">;
  /** Whether it cannot be removed while something uses it. */
  mustBeUnused?: boolean;
  onConfirm: () => void;
  onCancel: () => void;
  children: ReactNode;
}

/** Says what depends on a thing before it is removed. */
export function ConfirmRemoval(props: ConfirmRemovalProps): ReactNode {
  const { thing, mustBeUnused, children, ...dialog } = props;
  const { data, error } = useQuery("uses_list", thing);
  const isUsed = Boolean(data?.uses.length);

  return (
    <Confirm {...dialog} confirmLabel="Remove" isDisabled={!data || (mustBeUnused && isUsed)}>
      {children}
      <ErrorCallout error={error} />
      {isUsed && (
        <Callout tone="amber">
          <strong>
            {mustBeUnused ? "First take it out of:" : "These use it, and will need changing:"}
          </strong>
          <ul>
            {data?.uses.map((use, index) => (
              <li key={index}>{capitalise(use)}</li>
            ))}
          </ul>
        </Callout>
      )}
    </Confirm>
  );
}
