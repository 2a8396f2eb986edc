import { closeSync, openSync, readSync } from "node:fs";
import type { z } from "zod";
import { statOf } from "#main/system/files.ts";
import { parseJson } from "./replies.ts";

/** A resumed conversation can be huge, and only its end says what the agent is doing. */
const MAX_BACKLOG = 8 * 1024 * 1024;

/** Follows a file of JSON lines. Each call gives the whole rows of this shape that are new. */
export function tailRows<Row>(file: string, shape: z.ZodType<Row>): () => Row[] {
  let offset = 0;
  return () => {
    const size = statOf(file)?.size ?? 0;
    if (size <= offset) return [];

    const start = Math.max(offset, size - MAX_BACKLOG);
    const bytes = Buffer.alloc(size - start);
    const descriptor = openSync(file, "r");
    try {
      readSync(descriptor, bytes, { position: start });
    } finally {
      closeSync(descriptor);
    }

    const end = bytes.lastIndexOf("\n") + 1;
    offset = start + end;
    return bytes
      .toString("utf8", 0, end)
      .split("\n")
      .flatMap((line) => parseJson(shape, line) ?? []);
  };
}
