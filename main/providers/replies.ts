import type { z } from "zod";
import type { Helper } from "#main/system/helper-process.ts";
import type { ScanFailure } from "#shared/quota/account.ts";

export function failed(kind: ScanFailure["kind"], message: string): { failure: ScanFailure } {
  return { failure: { kind, message } };
}

/** Names only the outermost field. A deeper key may be the reply's own, which could hold anything. */
export function unreadable(providerName: string, error?: z.ZodError): { failure: ScanFailure } {
  const field = error?.issues[0]?.path[0]?.toString();
  return failed(
    "unreadable",
    `${providerName}'s reply is not a reading that Spillway understands${field ? ` (at ${field})` : ""}.`,
  );
}

/** A lapsed token is not a lapsed sign-in. Only the maker's CLI may renew it. */
export function renewalPending(providerName: string): { failure: ScanFailure } {
  return failed("unreachable", `${providerName}'s CLI could not renew its token just now.`);
}

/** The lines of this shape, among others and noise. */
export function jsonLines<T>(schema: z.ZodType<T>, text: string): T[] {
  return text.split("\n").flatMap((line) => parseJson(schema, line) ?? []);
}

/** Undefined when the text is not JSON of that shape. */
export function parseJson<T>(schema: z.ZodType<T>, text: string | undefined): T | undefined {
  try {
    return schema.parse(JSON.parse(text ?? ""));
  } catch {
    return undefined;
  }
}

/** The next line of this shape, past notifications and noise. Undefined when the helper ends first. */
export async function nextMessage<T>(
  { lines }: Helper,
  schema: z.ZodType<T>,
): Promise<T | undefined> {
  for (let line = await lines.next(); !line.done; line = await lines.next()) {
    const message = parseJson(schema, line.value);
    if (message !== undefined) return message;
  }
  return undefined;
}
