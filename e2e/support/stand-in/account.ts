import type { Exchange, SeenRequest } from "./exchange.ts";

export type TurnOutcome =
  | "ok"
  | "limit"
  | "throttle"
  | "401"
  | "500"
  | "overloaded"
  | "truncate"
  /** The next turn is truncated; those after it are whole. */
  | "truncate-once"
  | "cut"
  /** The reply opens, then waits for `slowMs` or for `account.release()`. */
  | "slow";

export interface Turn extends SeenRequest {
  model: string;
  effort: string | null;
  /** The text of the last user message, with whatever context the CLI put into it. */
  prompt: string;
}

export interface AccountState {
  /** Percent used; null for a plan without that window. Gauges never refuse a turn: `turn` does. */
  session: number | null;
  weekly: number | null;
  /** Of the plans that go by the month. */
  monthly: number | null;
  /** Weekly percent by the model's display name, such as `{ Fable: 100 }`. */
  models: Record<string, number>;
  /** Epoch milliseconds. */
  sessionResetsAt: number;
  weeklyResetsAt: number;
  monthlyResetsAt: number;
  plan: string;
  /** Whether work goes on past 100 % for money: Claude's extra usage, Codex's credits. */
  overage: boolean;
  /** A Claude or Codex seat with no windows: its month, in dollars or credits. Null is no cap. */
  allowance: { used: number; limit: number | null } | null;

  /** Sent in place of the body that the gauges above would make. A string is sent as it is. */
  usageBody: unknown;
  usageStatus: number;
  usageHeaders: Record<string, string>;
  usageDelayMs: number;

  turn: TurnOutcome | ((turn: Turn) => TurnOutcome);
  slowMs: number;
  /** The model that answers, whichever was asked for. */
  servedModel: string | null;
  reply: string | ((turn: Turn) => string);
  /** What the model tries before it replies. Claude's and Codex's turns do not. */
  toolCall: { name: string; input: object } | null;
  /** What each reply costs. The four counts are disjoint. */
  tokens: { input: number; cacheWrite: number; cacheRead: number; output: number };
}

const HOUR_MS = 3_600_000;

/** One subscription, as the provider's servers know it. */
export class StandInAccount {
  readonly provider: string;
  readonly name: string;
  readonly state: AccountState;
  readonly #usageRequests: SeenRequest[] = [];
  readonly #turns: Turn[] = [];
  readonly #held = new Set<() => void>();

  constructor(provider: string, name: string) {
    const now = Math.floor(Date.now() / 1000) * 1000;
    this.provider = provider;
    this.name = name;
    this.state = {
      session: 10,
      weekly: 20,
      monthly: 30,
      models: {},
      sessionResetsAt: now + 3 * HOUR_MS,
      weeklyResetsAt: now + 96 * HOUR_MS,
      monthlyResetsAt: now + 330 * HOUR_MS,
      plan: "pro",
      overage: false,
      allowance: null,
      usageBody: undefined,
      usageStatus: 200,
      usageHeaders: {},
      usageDelayMs: 0,
      turn: "ok",
      slowMs: 60_000,
      servedModel: null,
      reply: `Reply from ${provider}:${name}`,
      toolCall: null,
      tokens: { input: 100, cacheWrite: 200, cacheRead: 3000, output: 40 },
    };
  }

  set(change: Partial<AccountState>): void {
    Object.assign(this.state, change);
  }

  usageRequests(): SeenRequest[] {
    return [...this.#usageRequests];
  }

  turns(): Turn[] {
    return [...this.#turns];
  }

  /** Lets every slow turn and delayed usage reply that is waiting now finish. */
  release(): void {
    for (const resume of this.#held) resume();
  }

  hold(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const resume = (): void => {
        clearTimeout(timer);
        this.#held.delete(resume);
        resolve();
      };
      const timer = setTimeout(resume, ms);
      this.#held.add(resume);
    });
  }

  /** Logs a usage request and answers it with `gauges()`, unless the test asked for otherwise. */
  async serveUsage({ request, send }: Exchange, gauges: () => unknown): Promise<void> {
    this.#usageRequests.push(request);
    if (this.state.usageDelayMs > 0) await this.hold(this.state.usageDelayMs);

    const { usageStatus, usageBody, usageHeaders } = this.state;
    const body = usageStatus === 200 ? gauges() : { error: { message: "Refused for a test." } };
    send(usageStatus, usageBody ?? body, usageHeaders);
  }

  /** Logs a turn and says how to answer it. */
  takeTurn(turn: Turn): { outcome: Exclude<TurnOutcome, "truncate-once">; text: string } {
    const { turn: planned, reply } = this.state;
    this.#turns.push(turn);
    const outcome = typeof planned === "function" ? planned(turn) : planned;
    const text = typeof reply === "function" ? reply(turn) : reply;
    if (outcome !== "truncate-once") return { outcome, text };

    if (planned === outcome) this.set({ turn: "ok" });
    return { outcome: "truncate", text };
  }
}
