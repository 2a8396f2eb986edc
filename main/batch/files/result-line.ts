import type { DoneItem } from "../items.ts";

export type Line = Pick<DoneItem, "key" | "row" | "output" | "model"> & {
  rerouted: number | boolean;
};

export function fieldsOf(job: string, { key, row, output, model, rerouted }: Line): object {
  return { job, key, row, output, model, rerouted: Boolean(rerouted) };
}

export function lineOf(job: string, result: Line): string {
  return `${JSON.stringify(fieldsOf(job, result))}\n`;
}

/** How each line of this job begins. */
export function openingOf(job: string): string {
  return `{"job":${JSON.stringify(job)},`;
}
