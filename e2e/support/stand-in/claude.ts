import { nameInClaudeToken } from "../sign-ins/claude.ts";
import type { AccountState, StandInAccount } from "./account.ts";
import { epochSeconds, lastUserText, type Message, newId } from "./conversation.ts";
import type { Exchange } from "./exchange.ts";
import type { Handler, Routes, Service } from "./routes.ts";

interface TurnBody {
  model: string;
  messages: Message[];
  stream?: boolean;
  output_config?: { effort?: string };
}

const REFUSALS = {
  limit: { status: 429, type: "rate_limit_error" },
  throttle: { status: 429, type: "rate_limit_error" },
  "401": { status: 401, type: "authentication_error" },
  "500": { status: 500, type: "api_error" },
  overloaded: { status: 529, type: "overloaded_error" },
};

export const claudeService: Service = {
  hosts: ["api.anthropic.com"],
  variables: () => ({
    CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
    CLAUDE_CODE_MAX_RETRIES: "1",
    DISABLE_AUTOUPDATER: "1",
    DISABLE_ERROR_REPORTING: "1",
    DISABLE_TELEMETRY: "1",
  }),
  addRoutes,
};

function addRoutes(routes: Routes): void {
  const signedIn =
    (handle: (exchange: Exchange, account: StandInAccount) => Promise<void>): Handler =>
    (exchange) => {
      const name = nameInClaudeToken(exchange.request.headers.authorization ?? "");
      return name ? handle(exchange, routes.account("claude", name)) : refuse(exchange, "401");
    };

  routes.route(
    "GET",
    "/api/oauth/usage",
    signedIn((exchange, account) => account.serveUsage(exchange, () => usageBody(account.state))),
  );
  routes.route("POST", "/v1/messages", signedIn(serveTurn));
  routes.route("POST", "/v1/messages/count_tokens", ({ send }) => send(200, { input_tokens: 100 }));
}

function seatUsage({ used, limit }: NonNullable<AccountState["allowance"]>): object {
  const isSpent = used >= (limit ?? Infinity);
  const extra_usage = {
    is_enabled: !isSpent,
    monthly_limit: limit && limit * 100,
    used_credits: used * 100,
    utilization: limit && (100 * used) / limit,
    currency: "USD",
    disabled_reason: isSpent ? "org_level_disabled_until" : null,
  };
  return { five_hour: null, seven_day: null, extra_usage };
}

function usageBody(state: AccountState): object {
  if (state.allowance) return seatUsage(state.allowance);

  const sessionReset = new Date(state.sessionResetsAt).toISOString();
  const weeklyReset = new Date(state.weeklyResetsAt).toISOString();
  const week = { group: "weekly", resets_at: weeklyReset };
  const limits = [
    { kind: "session", group: "session", percent: state.session, resets_at: sessionReset },
    { kind: "weekly_all", ...week, percent: state.weekly },
    ...Object.entries(state.models).map(([display_name, percent]) => ({
      kind: "weekly_scoped",
      ...week,
      percent,
      scope: { model: { id: null, display_name }, surface: null },
    })),
  ];
  const gauge = (utilization: number | null, resets_at: string): object | null =>
    utilization === null ? null : { utilization, resets_at };

  return {
    five_hour: gauge(state.session, sessionReset),
    seven_day: gauge(state.weekly, weeklyReset),
    extra_usage: state.overage
      ? { is_enabled: true, monthly_limit: 5000, used_credits: 1250, utilization: 25 }
      : { is_enabled: false, monthly_limit: null, used_credits: null, utilization: null },
    limits: limits
      .filter(({ percent }) => percent !== null)
      .map((limit) => ({ scope: null, severity: "normal", is_active: false, ...limit })),
  };
}

function gaugeHeaders(state: AccountState, status: "allowed" | "rejected"): Record<string, string> {
  const headers: Record<string, string> = {};
  const put = (name: string, value: string | number): void => {
    headers[`anthropic-ratelimit-unified-${name}`] = String(value);
  };
  const putWindow = (name: string, percent: number | null, resetsAt: number): void => {
    if (percent === null) return;
    put(`${name}-utilization`, percent / 100);
    put(`${name}-reset`, epochSeconds(resetsAt));
  };

  put("status", status);
  if (state.allowance) {
    put("representative-claim", "overage");
    put("overage-status", status);
    if (status === "rejected") put("overage-disabled-reason", "org_spend_cap_reached");
    return headers;
  }
  put("representative-claim", "five_hour");
  put("reset", epochSeconds(state.sessionResetsAt));
  putWindow("5h", status === "rejected" ? 100 : state.session, state.sessionResetsAt);
  putWindow("7d", state.weekly, state.weeklyResetsAt);
  return headers;
}

function refuse({ send }: Exchange, why: keyof typeof REFUSALS, headers = {}): void {
  const { status, type } = REFUSALS[why];
  send(status, { type: "error", error: { type, message: `Refused for a test: ${why}.` } }, headers);
}

async function serveTurn(exchange: Exchange, account: StandInAccount): Promise<void> {
  const { request, response } = exchange;
  const { state } = account;
  const body = request.body as TurnBody;
  const { outcome, text } = account.takeTurn({
    ...request,
    model: body.model,
    effort: body.output_config?.effort ?? null,
    prompt: lastUserText(body.messages),
  });

  switch (outcome) {
    case "limit":
      return refuse(exchange, outcome, gaugeHeaders(state, "rejected"));
    case "throttle":
    case "401":
    case "500":
    case "overloaded":
      return refuse(exchange, outcome);
    default:
  }

  const headers = { "request-id": newId("req"), ...gaugeHeaders(state, "allowed") };
  const ending = { stop_reason: outcome === "truncate" ? "max_tokens" : "end_turn" };
  const usage = {
    input_tokens: state.tokens.input,
    cache_creation_input_tokens: state.tokens.cacheWrite,
    cache_read_input_tokens: state.tokens.cacheRead,
    output_tokens: state.tokens.output,
  };
  const message = {
    id: newId("msg"),
    type: "message",
    role: "assistant",
    model: state.servedModel ?? body.model,
  };

  // The CLI asks again without streaming after a stream was cut.
  if (!body.stream) {
    if (outcome === "cut") return void response.destroy();
    const whole = { ...message, ...ending, usage, content: [{ type: "text", text }] };
    return exchange.send(200, whole, headers);
  }

  const emit = exchange.openEvents(headers);
  emit("message_start", {
    message: { ...message, content: [], usage: { ...usage, output_tokens: 1 } },
  });
  if (outcome === "slow") await account.hold(state.slowMs);
  emit("content_block_start", { index: 0, content_block: { type: "text", text: "" } });
  emit("content_block_delta", { index: 0, delta: { type: "text_delta", text } });
  if (outcome !== "cut") {
    emit("content_block_stop", { index: 0 });
    emit("message_delta", { delta: ending, usage: { output_tokens: usage.output_tokens } });
    emit("message_stop");
  }
  response.end();
}
