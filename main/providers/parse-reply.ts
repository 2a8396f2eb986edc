import type { z } from "zod";

export type ParsedReply<T> =
  | { data: T; isPartial: boolean; error?: undefined }
  | { data?: undefined; isPartial: true; error: z.ZodError };

type Holder = Record<PropertyKey, unknown>;

/**
 * Parses a usage reply so that an odd field costs only itself. The field becomes null, or if the
 * schema needs it, the part around it does. What a schema catches by itself does not count as lost.
 */
export function parseReply<T>(schema: z.ZodType<T>, body: unknown): ParsedReply<T> {
  const first = schema.safeParse(body);
  if (first.success) return { data: first.data, isPartial: false };

  const rest = structuredClone(body);
  let { issues } = first.error;
  for (;;) {
    for (const place of issues.map(({ path }) => lastValueOn(path, rest))) {
      if (!place) return { isPartial: true, error: first.error };
      place.holder[place.key] = null;
    }
    const next = schema.safeParse(rest);
    if (next.success) return { data: next.data, isPartial: true };
    issues = next.error.issues;
  }
}

function lastValueOn(
  [key, ...rest]: readonly PropertyKey[],
  value: unknown,
): { holder: Holder; key: PropertyKey } | undefined {
  const holder = value as Holder;
  if (key === undefined || typeof value !== "object" || holder?.[key] == null) return undefined;
  return lastValueOn(rest, holder[key]) ?? { holder, key };
}
