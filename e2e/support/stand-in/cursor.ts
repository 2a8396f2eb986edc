import { nameInCursorToken } from "../sign-ins/cursor.ts";
import type { AccountState } from "./account.ts";
import type { Routes, Service } from "./routes.ts";

export const cursorService: Service = {
  hosts: ["api2.cursor.sh", "cursor.com"],
  variables: () => ({ AGENT_CLI_CREDENTIAL_STORE: "file" }),
  addRoutes,
};

function addRoutes(routes: Routes): void {
  routes.route("POST", "/aiserver.v1.DashboardService/GetCurrentPeriodUsage", (exchange) => {
    const name = nameInCursorToken(exchange.request.headers.authorization ?? "");
    if (!name) return exchange.send(401, { code: "unauthenticated" });
    const account = routes.account("cursor", name);
    return account.serveUsage(exchange, () => usage(account.state));
  });
}

/** `monthly` is the included usage; `models` holds the groups `auto` and `api`. */
function usage({ monthly, monthlyResetsAt, models, overage }: AccountState): object {
  return {
    billingCycleEnd: String(monthlyResetsAt),
    planUsage: {
      totalPercentUsed: monthly ?? undefined,
      autoPercentUsed: models.auto ?? 0,
      apiPercentUsed: models.api ?? 0,
    },
    spendLimitUsage: overage ? { individualLimit: 5000, individualUsed: 1250 } : {},
  };
}
