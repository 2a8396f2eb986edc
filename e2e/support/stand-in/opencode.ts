import type { AccountState } from "./account.ts";
import { serveChat } from "./chat.ts";
import { type Routes, type Service, withMadeUpToken } from "./routes.ts";

const AT_LIMIT = {
  status: 429,
  body: { type: "error", error: { type: "GoUsageLimitError", message: "Usage limit reached." } },
};

export const opencodeService: Service = {
  hosts: ["opencode.ai", "api.z.ai", "open.bigmodel.cn"],
  variables: (url) => ({
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    // It installs its plugin kit at start, and is told at once that there is none.
    npm_config_registry: `${url}/packages/`,
  }),
  addRoutes,
};

function addRoutes(routes: Routes): void {
  const signedIn = withMadeUpToken(routes, "opencode");
  routes.route(
    "GET",
    "/zen/go/v1/usage",
    signedIn((exchange, account) => account.serveUsage(exchange, () => goUsage(account.state))),
  );
  routes.route(
    "GET",
    "/api/monitor/usage/quota/limit",
    signedIn((exchange, account) => account.serveUsage(exchange, () => zaiUsage(account.state))),
  );
  routes.route(
    "POST",
    /^\/(inference\/go\/.*|api\/coding\/paas\/v4)\/chat\/completions$/,
    signedIn((exchange, account) => serveChat(exchange, account, AT_LIMIT)),
  );
}

function goUsage(state: AccountState): object {
  const meter = (percent: number | null, resetsAt: number): object | null =>
    percent === null ? null : { percent, resetsAt: new Date(resetsAt) };
  return {
    usage: {
      rolling: meter(state.session, state.sessionResetsAt),
      weekly: meter(state.weekly, state.weeklyResetsAt),
      monthly: meter(state.monthly, state.monthlyResetsAt),
    },
  };
}

function zaiUsage(state: AccountState): object {
  const limits = [
    { unit: 3, number: 5, percentage: state.session, nextResetTime: state.sessionResetsAt },
    { unit: 6, number: 1, percentage: state.weekly, nextResetTime: state.weeklyResetsAt },
  ].map((limit) => ({ type: "CREDIT_LIMIT", ...limit }));
  return { code: 200, success: true, data: { limits, level: state.plan } };
}
