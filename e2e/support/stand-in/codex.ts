import { codexAccountId, nameInCodexAccountId } from "../sign-ins/codex.ts";
import type { AccountState, StandInAccount } from "./account.ts";
import { epochSeconds, lastUserText, type Message, newId } from "./conversation.ts";
import type { Exchange } from "./exchange.ts";
import type { Handler, Routes, Service } from "./routes.ts";

interface TurnBody {
  model: string;
  input: Message[];
  reasoning?: { effort?: string };
}

const SESSION_MINUTES = 300;
const WEEK_MINUTES = 10_080;

const REFUSALS = {
  throttle: { status: 429, code: "rate_limit_exceeded" },
  "401": { status: 401, code: "token_expired" },
  "500": { status: 500, code: "server_error" },
  overloaded: { status: 503, code: "server_is_overloaded" },
};

export const codexService: Service = {
  hosts: [],
  variables: (url) => ({ CODEX_REFRESH_TOKEN_URL_OVERRIDE: `${url}/oauth/token` }),
  addRoutes,
};

function addRoutes(routes: Routes): void {
  const signedIn =
    (handle: (exchange: Exchange, account: StandInAccount) => void | Promise<void>): Handler =>
    (exchange) => {
      const name = nameInCodexAccountId(String(exchange.request.headers["chatgpt-account-id"]));
      return name ? handle(exchange, routes.account("codex", name)) : refuse(exchange, "401");
    };

  routes.route(
    "GET",
    "/backend-api/wham/usage",
    signedIn((exchange, account) => account.serveUsage(exchange, () => usageBody(account))),
  );
  routes.route("GET", "/backend-api/wham/accounts/check", signedIn(serveWorkspaces));
  // On a business plan Codex does not start without its workspace's managed settings.
  routes.route("GET", "/backend-api/wham/config/bundle", ({ send }) => send(200, {}));
  routes.route("GET", "/v1/models", ({ send }) => send(200, { models: [] }));
  routes.route("POST", "/v1/responses", signedIn(serveTurn));
}

/** Codex starts no turn before it has this answer, and accepts only an https origin in it. */
function serveWorkspaces({ request, send }: Exchange, { name }: StandInAccount): void {
  const workspace = {
    id: codexAccountId(name),
    workspace_backend_origin: `https://${request.headers.host}`,
    account_routing_override: "NO_CONSTRAINT",
  };
  send(200, { accounts: [workspace] });
}

interface Window {
  percent: number;
  minutes: number;
  resetsAt: number;
}

/** In slot order: a plan without a session has its week in the primary slot. */
function windowsOf(state: AccountState): Window[] {
  const { session, weekly, sessionResetsAt, weeklyResetsAt, allowance } = state;
  if (allowance) return [];
  return [
    { percent: session, minutes: SESSION_MINUTES, resetsAt: sessionResetsAt },
    { percent: weekly, minutes: WEEK_MINUTES, resetsAt: weeklyResetsAt },
  ].filter((window): window is Window => window.percent !== null);
}

function rateLimit(windows: Window[]): object {
  const reached = windows.some(({ percent }) => percent >= 100);
  const [primary_window = null, secondary_window = null] = windows.map((window) => ({
    // Codex refuses the whole body over a fraction.
    used_percent: Math.round(window.percent),
    limit_window_seconds: window.minutes * 60,
    reset_at: epochSeconds(window.resetsAt),
    reset_after_seconds: epochSeconds(window.resetsAt - Date.now()),
  }));
  return { allowed: !reached, limit_reached: reached, primary_window, secondary_window };
}

function usageBody({ name, state }: StandInAccount): object {
  return {
    account_id: codexAccountId(name),
    user_id: `user-${name}`,
    plan_type: state.plan,
    rate_limit: rateLimit(windowsOf(state)),
    additional_rate_limits: Object.entries(state.models).map(([model, percent], index) => ({
      limit_name: model,
      metered_feature: `codex_model_${index}`,
      rate_limit: rateLimit([{ percent, minutes: WEEK_MINUTES, resetsAt: state.weeklyResetsAt }]),
    })),
    credits: { has_credits: state.overage, unlimited: false, balance: state.overage ? "250" : "0" },
    ...seatUsage(state),
  };
}

function seatUsage({ allowance, monthlyResetsAt }: AccountState): object {
  if (!allowance) return {};
  const { used, limit } = allowance;
  const percent = limit ? Math.floor((100 * used) / limit) : 0;
  const individual_limit = {
    limit: String(limit ?? "unlimited"),
    used: String(used),
    remaining: String(limit ? limit - used : "unlimited"),
    used_percent: percent,
    remaining_percent: 100 - percent,
    reset_at: epochSeconds(monthlyResetsAt),
    reset_after_seconds: epochSeconds(monthlyResetsAt - Date.now()),
  };
  return {
    rate_limit: null,
    credits: { has_credits: true, unlimited: false, balance: null },
    spend_control: { reached: percent >= 100, individual_limit },
  };
}

function gaugeHeaders(state: AccountState): Record<string, string> {
  return Object.fromEntries(
    windowsOf(state).flatMap(({ percent, minutes, resetsAt }, index) => {
      const prefix = index === 0 ? "x-codex-primary" : "x-codex-secondary";
      return [
        [`${prefix}-used-percent`, String(percent)],
        [`${prefix}-window-minutes`, String(minutes)],
        [`${prefix}-reset-at`, String(epochSeconds(resetsAt))],
      ];
    }),
  );
}

function refuse({ send }: Exchange, why: keyof typeof REFUSALS): void {
  const { status, code } = REFUSALS[why];
  send(status, { error: { code, message: `Refused for a test: ${why}.` } });
}

function tokenUsage({ input, cacheWrite, cacheRead, output }: AccountState["tokens"]): object {
  const allInput = input + cacheWrite + cacheRead;
  return {
    input_tokens: allInput,
    input_tokens_details: { cached_tokens: cacheRead },
    output_tokens: output,
    output_tokens_details: { reasoning_tokens: 0 },
    total_tokens: allInput + output,
  };
}

async function serveTurn(exchange: Exchange, account: StandInAccount): Promise<void> {
  const { state } = account;
  const body = exchange.request.body as TurnBody;
  const { outcome, text } = account.takeTurn({
    ...exchange.request,
    model: body.model,
    effort: body.reasoning?.effort ?? null,
    prompt: lastUserText(body.input),
  });

  switch (outcome) {
    case "limit": {
      if (state.allowance) {
        const why = { "x-codex-rate-limit-reached-type": "workspace_member_usage_limit_reached" };
        return exchange.send(429, { error: { type: "usage_limit_reached" } }, why);
      }
      const resets_at = epochSeconds(state.sessionResetsAt);
      const error = { type: "usage_limit_reached", plan_type: state.plan, resets_at };
      return exchange.send(429, { error }, gaugeHeaders({ ...state, session: 100 }));
    }
    case "throttle":
    case "401":
    case "500":
    case "overloaded":
      return refuse(exchange, outcome);
    default:
  }

  const id = newId("resp");
  const usage = tokenUsage(state.tokens);
  const item = { id: newId("msg"), type: "message", role: "assistant", phase: "final_answer" };
  const emit = exchange.openEvents({
    ...gaugeHeaders(state),
    ...(state.servedModel ? { "openai-model": state.servedModel } : {}),
  });

  emit("response.created", { response: { id } });
  if (outcome === "slow") await account.hold(state.slowMs);
  emit("response.output_item.added", { item: { ...item, content: [] } });
  emit("response.output_text.delta", { delta: text });
  if (outcome !== "cut") {
    const content = [{ type: "output_text", text }];
    emit("response.output_item.done", { item: { ...item, content } });
    if (outcome === "truncate") {
      const incomplete_details = { reason: "max_output_tokens" };
      emit("response.incomplete", { response: { id, usage, incomplete_details } });
    } else {
      emit("response.completed", { response: { id, usage } });
    }
  }
  exchange.response.end();
}
