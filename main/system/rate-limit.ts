/** At most `count` events for each key in any stretch of `per` milliseconds. Keep the keys few. */
export class RateLimit {
  readonly #count: number;
  readonly #per: number;
  readonly #taken = new Map<string, number[]>();

  constructor(count: number, per: number) {
    this.#count = count;
    this.#per = per;
  }

  /** Zero when there was room, else how long until there is. */
  take(key: string, now = performance.now()): number {
    const recent = (this.#taken.get(key) ?? []).filter((at) => now - at < this.#per);
    const [oldest = now] = recent;
    if (recent.length >= this.#count) return oldest + this.#per - now;

    this.#taken.set(key, [...recent, now]);
    return 0;
  }
}
