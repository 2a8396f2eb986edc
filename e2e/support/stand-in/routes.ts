import { nameInMadeUpToken } from "../sign-ins/sign-in.ts";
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

type AccountHandler = (exchange: Exchange, account: StandInAccount) => void | Promise<void>;

/** Hands a request to the account whose token it bears. Another provider's token is refused. */
export function withMadeUpToken(
  routes: Routes,
  provider: string,
): (handle: AccountHandler) => Handler {
  return (handle) => (exchange) => {
    const name = nameInMadeUpToken(provider, exchange.request.headers.authorization ?? "");
    return name
      ? handle(exchange, routes.account(provider, name))
      : exchange.send(401, { error: { message: "Unauthorized" } });
  };
}
