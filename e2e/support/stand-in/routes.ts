import type { StandInAccount } from "./account.ts";
import type { Exchange } from "./exchange.ts";

export type Handler = (exchange: Exchange) => void | Promise<void>;

/** What a provider's file needs of the stand-in. */
export interface Routes {
  /** The route added last wins, so a test can replace one. */
  route(method: string, path: string | RegExp, handler: Handler): void;
  /** Made on first use. */
  account(provider: string, name?: string): StandInAccount;
}
