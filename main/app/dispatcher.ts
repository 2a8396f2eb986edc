import {
  invalidInput,
  OperationError,
  plainIssue,
  problemsOf,
  toFailure,
} from "#shared/operations/errors.ts";
import type { Caller } from "#shared/operations/operation.ts";
import type { Call, Reply } from "#shared/operations/table.ts";
import type { SomeFeature } from "./feature.ts";

export type Dispatch = (caller: Caller, name: string, input: unknown) => Promise<Reply>;

/** The one door to every operation: it checks the caller and the input, and never rejects. */
export function createDispatcher(
  featuresFor: (name: string) => SomeFeature[] | Promise<SomeFeature[]>,
): Dispatch {
  return async (caller, name, input) => {
    try {
      const features = await featuresFor(name);
      const feature = features.find(({ operations }) => Object.hasOwn(operations, name));
      const operation = feature?.operations[name];
      if (!operation) throw new OperationError("not-found", `There is no operation "${name}".`);
      if (!operation.callers.includes(caller))
        throw new OperationError("forbidden", `"${name}" cannot be called from here.`);

      const parsed = operation.input.safeParse(input ?? {}, {
        reportInput: true,
        error: plainIssue,
      });
      if (!parsed.success) throw invalidInput(problemsOf(parsed.error));

      const handle = feature.handlers[name] as (input: unknown, caller: Caller) => unknown;
      // Parsing drops whatever the table does not declare, so nothing leaves by accident.
      return { ok: true, output: operation.output.parse(await handle(parsed.data, caller)) };
    } catch (error) {
      return { ok: false, error: toFailure(error) };
    }
  };
}

export function callAs(dispatch: Dispatch, caller: Caller): Call {
  return async (name, input) => {
    const reply = await dispatch(caller, name, input);
    if (reply.ok) return reply.output as never;
    throw new OperationError(reply.error.code, reply.error.message, reply.error.problems);
  };
}
