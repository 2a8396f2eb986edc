import { COPILOT_PACKAGES } from "../real-clis/copilot.ts";
import type { StandInAccount } from "./account.ts";
import { serveChat } from "./chat.ts";
import { type Routes, type Service, withMadeUpToken } from "./routes.ts";

/** Each with its efforts. */
const COPILOT_MODELS = {
  "claude-sonnet-4.6": ["low", "medium", "high"],
  "claude-opus-4.8": ["low", "medium", "high", "xhigh"],
  "claude-haiku-4.5": [],
};

const AT_LIMIT = {
  status: 402,
  body: { error: { message: "You have no quota", code: "quota_exceeded" } },
};
const CREDITS = 1500;

export const copilotService: Service = {
  hosts: [],
  variables: (url) => ({
    COPILOT_DEBUG_GITHUB_API_URL: url,
    COPILOT_AUTO_UPDATE: "false",
    COPILOT_PKG_CACHE_HOME: COPILOT_PACKAGES,
  }),
  addRoutes,
};

function addRoutes(routes: Routes): void {
  const signedIn = withMadeUpToken(routes, "copilot");
  routes.route(
    "GET",
    "/copilot_internal/user",
    signedIn((exchange, account) =>
      account.serveUsage(exchange, () => user(account, `http://${exchange.request.headers.host}`)),
    ),
  );
  routes.route("GET", "/copilot/models", ({ send }) =>
    send(200, { data: Object.entries(COPILOT_MODELS).map(modelEntry) }),
  );
  routes.route(
    "POST",
    "/copilot/chat/completions",
    signedIn((exchange, account) => serveChat(exchange, account, AT_LIMIT)),
  );
  // With no answer here, it starts none of the user's MCP servers.
  routes.route("GET", /\/copilot\/mcp_registry$/, ({ send }) => send(200, { mcp_registries: [] }));
}

function user({ name, state }: StandInAccount, url: string): object {
  const { monthly, overage } = state;
  const left = (CREDITS * (100 - (monthly ?? 0))) / 100;
  const premium = {
    unlimited: monthly === null,
    entitlement: monthly === null ? 0 : CREDITS,
    remaining: Math.floor(left),
    percent_remaining: 100 - (monthly ?? 0),
    has_quota: left > 0 || overage,
    overage_permitted: overage,
    overage_count: Math.max(0, -left),
    token_based_billing: true,
    timestamp_utc: new Date(),
  };
  return {
    login: name,
    copilot_plan: state.plan,
    access_type_sku: "monthly_subscriber_quota",
    is_mcp_enabled: true,
    token_based_billing: true,
    quota_reset_date_utc: new Date(state.monthlyResetsAt),
    quota_snapshots: { premium_interactions: premium },
    endpoints: { api: `${url}/copilot`, telemetry: `${url}/copilot` },
  };
}

function modelEntry([id, efforts]: [string, string[]]): object {
  const vision = { max_prompt_images: 20, supported_media_types: ["image/png"] };
  return {
    id,
    name: id,
    model_picker_enabled: true,
    policy: { state: "enabled" },
    supported_endpoints: ["/chat/completions"],
    capabilities: {
      type: "chat",
      limits: { max_context_window_tokens: 200_000, max_prompt_tokens: 168_000, vision },
      supports: {
        streaming: true,
        tool_calls: true,
        vision: true,
        ...(efforts.length > 0 && { reasoning_effort: efforts }),
      },
    },
  };
}
