/** What the core announces, with each event's payload. */
export interface Events {
  /** The store changed, in this process or another. Whoever shows it asks again. */
  changed: null;
}
