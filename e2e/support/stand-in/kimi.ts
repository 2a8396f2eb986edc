import { kimiTokens } from "../sign-ins/kimi.ts";
import { nameInMadeUpToken } from "../sign-ins/sign-in.ts";
import type { AccountState } from "./account.ts";
import { serveChat } from "./chat.ts";
import { type Routes, type Service, withMadeUpToken } from "./routes.ts";

const AT_LIMIT = {
  status: 403,
  body: {
    error: { type: "access_terminated_error", message: "You've reached your usage limit." },
  },
};

export const kimiService: Service = {
  hosts: ["api.kimi.ai", "auth.kimi.ai", "api.kimi.com", "auth.kimi.com"],
  variables: () => ({ KIMI_CODE_NO_AUTO_UPDATE: "1" }),
  addRoutes,
};

function addRoutes(routes: Routes): void {
  const signedIn = withMadeUpToken(routes, "kimi");
  routes.route(
    "GET",
    "/coding/v1/usages",
    signedIn((exchange, account) => account.serveUsage(exchange, () => usages(account.state))),
  );
  routes.route(
    "POST",
    "/coding/v1/chat/completions",
    signedIn((exchange, account) => serveChat(exchange, account, AT_LIMIT)),
  );
  routes.route("POST", "/api/oauth/token", ({ request, send }) => {
    const token = new URLSearchParams(String(request.body)).get("refresh_token") ?? "";
    const name = nameInMadeUpToken("kimi-refresh", token);
    return name ? send(200, kimiTokens(name)) : send(401, { error: "invalid_grant" });
  });
}

function usages(state: AccountState): object {
  const ratio = (percent: number | null, resetsAt: number): object | undefined =>
    percent === null ? undefined : { used_ratio: percent / 100, reset_time: new Date(resetsAt) };
  return {
    usages: {
      limit_5h: ratio(state.session, state.sessionResetsAt),
      limit_7d: ratio(state.weekly, state.weeklyResetsAt),
    },
  };
}
