/** Aborts with `signal`, or after `ms`. */
export function withTimeLimit(signal: AbortSignal, ms: number): AbortSignal {
  // `AbortSignal.timeout` can be collected before it fires when only `AbortSignal.any` holds it.
  const controller = new AbortController();
  setTimeout(() => controller.abort(), ms).unref();
  return AbortSignal.any([signal, controller.signal]);
}
