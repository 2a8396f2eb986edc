import { isEqual } from "es-toolkit";
import { useState } from "react";
import { type Failure, messageOf, toFailure } from "#shared/operations/errors.ts";
import { toast } from "../ui/toast.tsx";
import { readAll } from "./queries.ts";
import { call, type Input, type Name, type Output } from "./transport.ts";

/** The latest write, until the screen shows its effect. */
let underWay: { name: Name; input: unknown } | null = null;

/** A held Enter key, or an impatient second press, asks for the same again. */
function isRepeat(name: Name, input: unknown): boolean {
  return isEqual(underWay, { name, input });
}

/** Calls an operation, and settles once the screen shows its effect. */
async function write<N extends Name>(name: N, input: Input<N>): Promise<Output<N>> {
  const own = { name, input };
  underWay = own;
  try {
    const output = await call(name, input);
    await readAll();
    return output;
  } finally {
    if (underWay === own) underWay = null;
  }
}

/** For a button or a switch: a failure becomes a toast, and the result undefined. */
export async function act<N extends Name>(
  name: N,
  input: Input<N>,
): Promise<Output<N> | undefined> {
  if (isRepeat(name, input)) return undefined;
  try {
    return await write(name, input);
  } catch (error) {
    toast(messageOf(error), { tone: "red" });
    return undefined;
  }
}

/** For a refresh that no one asked for. The queries show what it changed, and whatever is wrong. */
export function callQuietly<N extends Name>(name: N, input: Input<N>): void {
  call(name, input).catch(() => {});
}

export interface Action<N extends Name> {
  /** Resolves to undefined when it failed. */
  run: (input: Input<N>) => Promise<Output<N> | undefined>;
  isPending: boolean;
  error: Failure | undefined;
}

/** For a form, which shows its own progress and failure. The failure goes once `values` change. */
export function useAction<N extends Name>(name: N, values?: unknown): Action<N> {
  const [isPending, setPending] = useState(false);
  const [failed, setFailed] = useState<{ error: Failure; values: unknown }>();

  async function run(input: Input<N>): Promise<Output<N> | undefined> {
    if (isRepeat(name, input)) return undefined;
    setPending(true);
    setFailed(undefined);
    try {
      return await write(name, input);
    } catch (thrown) {
      setFailed({ error: toFailure(thrown), values });
      return undefined;
    } finally {
      setPending(false);
    }
  }
  return { run, isPending, error: isEqual(failed?.values, values) ? failed?.error : undefined };
}
