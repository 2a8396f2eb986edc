import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { OperationError } from "#shared/operations/errors.ts";

/** A user's file as text: UTF-8, or whatever its byte-order mark says. */
export function decodeUserText(bytes: Uint8Array, name: string): string {
  const text = legacyHookDecode(bytes, "utf-8");
  const broken = text.indexOf("\uFFFD");
  if (broken === -1) return text;

  const line = text.slice(0, broken).split("\n").length;
  throw new OperationError(
    "invalid",
    `${name} is not UTF-8 text (line ${line}). Save it as UTF-8.`,
  );
}
