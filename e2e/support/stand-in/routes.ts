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

/** One maker's servers. */
export interface Service {
  /** The https hosts for which the proxy answers from the routes. */
  hosts: readonly string[];
  /** What points its CLI at the stand-in, and keeps it from updates and telemetry. */
  variables?(standInUrl: string): Record<string, string>;
  addRoutes(routes: Routes): void;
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
