/**
 * The default of every field of `T` but those that each stored value has always had. So a new
 * field does not compile until it is said what it means for values that were stored without it.
 */
export type Defaults<T, Always extends keyof T = never> = Required<Omit<T, Always>>;

/** For `Always`, where a field that is left out means the same as one that was never there. */
export type OptionalKeyOf<T> = {
  [Key in keyof T]-?: object extends Pick<T, Key> ? Key : never;
}[keyof T];

/** A stored value with the fields that it lacks filled in, at any depth. Null is a value. */
export function withDefaults<T>(stored: T, defaults: NoInfer<Partial<T>>): T {
  if (!isRecord(stored) || !isRecord(defaults))
    return stored === undefined ? (defaults as T) : stored;

  // Most values lack nothing, and a launch reads every rule.
  let whole: Record<string, unknown> = stored;
  for (const key in defaults) {
    const field = withDefaults<unknown>(whole[key], defaults[key] as object);
    if (field !== whole[key]) whole = { ...whole, [key]: field };
  }
  return whole as T;
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
