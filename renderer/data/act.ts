import { useState } from "react";
import { type Failure, messageOf, toFailure } from "#shared/operations/errors.ts";
import { toast } from "../ui/toast.tsx";
import { readAll } from "./queries.ts";
import { call, type Input, type Name, type Output } from "./transport.ts";

/** Calls an operation, and settles once the screen shows its effect. */
export async function write<N extends Name>(name: N, input: Input<N>): Promise<Output<N>> {
  const output = await call(name, input);
  await readAll();
  return output;
}

/** For a button or a switch: a failure becomes a toast, and the result undefined. */
export async function act<N extends Name>(
  name: N,
  input: Input<N>,
): Promise<Output<N> | undefined> {
  try {
    return await write(name, input);
  } catch (error) {
    toast(messageOf(error), { tone: "red" });
    return undefined;
  }
}

export interface Action<N extends Name> {
  /** Resolves to undefined when it failed. */
  run: (input: Input<N>) => Promise<Output<N> | undefined>;
  isPending: boolean;
  error: Failure | undefined;
}

/** For a form, which shows its own progress and failure. */
export function useAction<N extends Name>(name: N): Action<N> {
  const [isPending, setPending] = useState(false);
  const [error, setError] = useState<Failure>();

  async function run(input: Input<N>): Promise<Output<N> | undefined> {
    setPending(true);
    setError(undefined);
    try {
      return await write(name, input);
    } catch (thrown) {
      setError(toFailure(thrown));
      return undefined;
    } finally {
      setPending(false);
    }
  }
  return { run, isPending, error };
}
