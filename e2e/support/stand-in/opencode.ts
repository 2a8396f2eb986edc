import type { AccountState } from "./account.ts";
import { serveChat } from "./chat.ts";
import { type Routes, withMadeUpToken } from "./routes.ts";

export const OPENCODE_HOSTS = ["opencode.ai", "api.z.ai", "open.bigmodel.cn"];

const AT_LIMIT = {
  status: 429,
  body: { type: "error", error: { type: "GoUsageLimitError", message: "Usage limit reached." } },
};

export function addOpencodeRoutes(routes: Routes): void {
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
