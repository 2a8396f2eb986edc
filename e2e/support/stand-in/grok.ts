import type { AccountState } from "./account.ts";
import { serveResponse } from "./responses.ts";
import { type Routes, type Service, withMadeUpToken } from "./routes.ts";

const GROK_MODELS = ["grok-4.6", "grok-4.5"];

const AT_LIMIT = { status: 402, body: { error: "Grok Build usage balance exhausted" } };
const WEEK_MS = 7 * 86_400_000;

export const grokService: Service = {
  hosts: ["cli-chat-proxy.grok.com"],
  variables: (url) => ({
    GROK_CLI_CHAT_PROXY_BASE_URL: `${url}/grok/v1`,
    GROK_DISABLE_AUTOUPDATER: "1",
    GROK_TELEMETRY_ENABLED: "0",
  }),
  addRoutes,
};

function addRoutes(routes: Routes): void {
  const signedIn = withMadeUpToken(routes, "grok");
  // The real CLI is pointed at `/grok`, where its paths do not meet those of other makers.
  routes.route(
    "GET",
    /^(\/grok)?\/v1\/billing$/,
    signedIn((exchange, account) => account.serveUsage(exchange, () => billing(account.state))),
  );
  routes.route(
    "POST",
    "/grok/v1/responses",
    signedIn((exchange, account) => serveResponse(exchange, account, AT_LIMIT)),
  );
  routes.route("GET", "/grok/v1/models", ({ send }) =>
    send(200, { object: "list", data: GROK_MODELS.map(modelEntry) }),
  );
  routes.route(
    "GET",
    "/grok/v1/settings",
    signedIn(({ send }, { state }) =>
      send(200, { allow_access: true, subscription_tier_display: state.plan }),
    ),
  );
}

function modelEntry(id: string): object {
  return {
    id,
    model: id,
    name: id,
    context_window: 256_000,
  };
}

function billing({ weekly, weeklyResetsAt, overage }: AccountState): object {
  const [start, end] = [weeklyResetsAt - WEEK_MS, weeklyResetsAt].map((at) => new Date(at));
  return {
    config: {
      currentPeriod: { type: "USAGE_PERIOD_TYPE_WEEKLY", start, end },
      creditUsagePercent: weekly || undefined,
      onDemandCap: { val: overage ? 5000 : 0 },
      onDemandUsed: { val: overage ? 1250 : 0 },
    },
  };
}
