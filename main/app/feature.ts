import type { BackgroundTask } from "#main/system/background-task.ts";
import type { Caller, Handlers, OperationTable } from "#shared/operations/operation.ts";

/** How a part of the product joins the core: a handler for each operation of its table. */
export interface Feature<Table extends OperationTable> {
  operations: Table;
  handlers: Handlers<Table>;
  tasks?: BackgroundTask[];
}

/** A feature whose table is not known until it has been loaded. */
export interface SomeFeature {
  operations: OperationTable;
  handlers: Record<string, (input: never, caller: Caller) => unknown>;
  tasks?: BackgroundTask[];
}
