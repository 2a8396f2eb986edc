import { useLayoutEffect, useState } from "react";
import type { Failure } from "#shared/operations/errors.ts";
import { keyOf, read, useAnswers, watch } from "./queries.ts";
import type { Input, Output, ReadName } from "./transport.ts";

export interface Query<Data> {
  /** Undefined until the first reply. While a new input is being read, the answer to the last. */
  data: Data | undefined;
  error: Failure | undefined;
  reload: () => void;
}

/** Reads an operation, and again whenever the store changes. Equal questions share one read. */
export function useQuery<N extends ReadName>(name: N, input: Input<N>): Query<Output<N>> {
  const key = keyOf(name, input);
  // Before the frame is drawn, so that the core answers meanwhile.
  useLayoutEffect(() => watch(key), [key]);

  const current = useAnswers((answers) => answers[key]);
  const [last, setLast] = useState(current);
  if (current && current !== last) setLast(current);

  const answer = current ?? last;
  return {
    data: answer?.data as Output<N> | undefined,
    error: answer?.error,
    reload: () => void read(key),
  };
}
