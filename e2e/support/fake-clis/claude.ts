import { appendFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { claudeSignIn, nameInClaudeToken } from "../sign-ins/claude.ts";
import type { Reply } from "./ask.ts";
import { answerItem, chat, type Subscriber } from "./claude-chat.ts";
import type { Wiring } from "./contract.ts";
import { FakeCli, jsonLines, printJson, readJson, replaceJson } from "./fake-cli.ts";

interface Tokens {
  claudeAiOauth?: { accessToken: string; subscriptionType: string };
}

interface Usage {
  limits?: { percent: number; resets_at: string; scope?: { model?: { display_name: string } } }[];
}

interface Config {
  oauthAccount?: { accountUuid: string };
  cachedUsageUtilization?: { fetchedAtMs: number; accountUuid?: string; utilization: Usage };
}

interface ControlRequest {
  type: string;
  request_id: string;
  request: { subtype: string };
  /** A batch item comes in place of a request. */
  message?: { content: string };
}

const STALE_CACHE_MS = 3_600_000;

const MODELS = [
  ["default", "claude-opus-5-6", "Default (recommended)"],
  ["opus", "claude-opus-5-6", "Opus"],
  ["fable", "claude-fable-5-2", "Fable"],
  ["sonnet", "claude-sonnet-5-6", "Sonnet"],
  ["haiku", "claude-haiku-5-5", "Haiku"],
].map(([value, resolvedModel, displayName]) => ({
  value,
  resolvedModel,
  displayName,
  description: displayName,
  supportsEffort: true,
  supportedEffortLevels: ["low", "medium", "high", "xhigh", "max"],
}));

export async function main(wiring: Wiring): Promise<void> {
  const cli = new FakeCli<Tokens>(claudeSignIn, wiring, (tokens) =>
    nameInClaudeToken(tokens.claudeAiOauth?.accessToken ?? ""),
  );

  if (cli.has("--version", "-v")) return cli.version("2.1.358 (Claude Code)");
  if (cli.argv[0] === "auth" && cli.argv[1] === "login") return cli.login();
  if (cli.has("--input-format") && cli.has("--no-session-persistence")) return serveControl(cli);
  return cli.chats ? chat(cli, subscriberOf(cli)) : cli.launch();
}

function configFile({ namedDir }: FakeCli<Tokens>): string {
  return join(namedDir ?? homedir(), ".claude.json");
}

function subscriberOf(cli: FakeCli<Tokens>): Subscriber {
  const accessToken = cli.tokens?.claudeAiOauth?.accessToken ?? "";
  return { accessToken, ...readJson<Config>(configFile(cli))?.oauthAccount };
}

async function serveControl(cli: FakeCli<Tokens>): Promise<void> {
  for await (const { type, request_id, request, message } of jsonLines<ControlRequest>()) {
    if (message) await answerItem(cli, subscriberOf(cli), message.content);
    if (type !== "control_request") continue;

    const response = await answer(cli, request.subtype);
    printJson({
      type: "control_response",
      response: response
        ? { subtype: "success", request_id, response }
        : { subtype: "error", request_id, error: `Unsupported subtype: ${request.subtype}` },
    });
  }
}

async function answer(cli: FakeCli<Tokens>, subtype: string): Promise<object | undefined> {
  if (subtype === "list_models") {
    cli.record("models");
    return { models: MODELS };
  }
  if (subtype !== "get_usage") return undefined;

  await cli.beginUsage();
  const oauth = cli.tokens?.claudeAiOauth;
  const quiet = process.env.CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC;
  const usage = oauth && !quiet ? await readUsage(cli, oauth.accessToken) : undefined;
  return {
    subscription_type: oauth?.subscriptionType ?? null,
    rate_limits_available: oauth !== undefined,
    rate_limits: usage ? { ...usage, model_scoped: modelRows(usage) } : null,
    behaviors: null,
  };
}

/** As the real CLI does, answers a failed request from its cache, with no sign that it is old. */
async function readUsage(cli: FakeCli<Tokens>, token: string): Promise<Usage | undefined> {
  const reply = await cli.get("/api/oauth/usage", { authorization: `Bearer ${token}` });
  if (!reply.ok) logRefusal(cli, reply);
  const utilization = reply.ok ? ((await reply.json().catch(() => null)) as Usage | null) : null;
  const path = configFile(cli);
  const config = readJson<Config>(path) ?? {};

  if (!utilization) {
    const cache = config.cachedUsageUtilization;
    return cache && Date.now() - cache.fetchedAtMs < STALE_CACHE_MS ? cache.utilization : undefined;
  }

  const accountUuid = config.oauthAccount?.accountUuid;
  config.cachedUsageUtilization = { fetchedAtMs: Date.now(), accountUuid, utilization };
  replaceJson(path, config);
  return utilization;
}

/** The debug log is the only place where the real CLI tells why it has no reading. */
function logRefusal({ argv }: FakeCli<Tokens>, { status, headers }: Reply): void {
  const file = argv.find((_, index) => argv[index - 1] === "--debug-file");
  if (!file) return;

  const log = (line: string): void => appendFileSync(file, `${new Date().toISOString()} ${line}\n`);
  const seconds = Number(headers.get("retry-after"));
  if (seconds > 0 && status < 500) {
    log(
      `[DEBUG] fetchUtilization: ${status} remembered for this bearer; not asking again for ${seconds}s`,
    );
  }
  log(`[ERROR] Failed to load usage data: Request failed with status code ${status}`);
}

function modelRows({ limits }: Usage): object[] {
  return (Array.isArray(limits) ? limits : []).flatMap(({ scope, percent, resets_at }) =>
    scope?.model ? { display_name: scope.model.display_name, utilization: percent, resets_at } : [],
  );
}
