import { join } from "node:path";
import { pickBy } from "es-toolkit";
import { z } from "zod";
import { without } from "#main/system/environment.ts";
import { readText } from "#main/system/files.ts";
import { withHelper } from "#main/system/helper-process.ts";
import type { Model } from "#shared/quota/provider.ts";
import type { Scan, ScanContext } from "../provider.ts";
import { nextMessage, parseJson } from "../replies.ts";
import { claudeModelLogic } from "./models.ts";
import { ClaudeState, toScan } from "./scan-result.ts";
import { accountSettings, variablesIn } from "./settings.ts";
import { stateFile } from "./state-file.ts";
import { NETWORK_VARIABLE } from "./variables.ts";

/** A session that takes control requests, and runs no turn, hook or MCP server. */
const CONTROL_SESSION = [
  ..."-p --input-format stream-json --output-format stream-json --verbose".split(" "),
  ..."--no-session-persistence --strict-mcp-config --setting-sources".split(" "),
  "",
];

const ControlResponse = z.object({
  type: z.literal("control_response"),
  response: z.object({ response: z.unknown().optional() }),
});

const ModelList = z.object({
  models: z.array(
    z.object({
      value: z.string(),
      displayName: z.string(),
      supportedEffortLevels: z.array(z.string()).default([]),
    }),
  ),
});

export async function scan(context: ScanContext): Promise<Scan> {
  const logFile = join(context.cwd, "debug.log");
  const answer = await ask(context, { subtype: "get_usage", skip_behaviors: true }, [
    "--debug-file",
    logFile,
  ]);

  const state = parseJson(ClaudeState, readText(stateFile(context.directory, context.env))) ?? {};
  return toScan({ answer, state, log: readText(logFile) ?? "", now: Date.now() });
}

export async function listModels(context: ScanContext): Promise<Model[]> {
  return toModels(await ask(context, { subtype: "list_models" }));
}

export function toModels(answer: unknown): Model[] {
  return ModelList.parse(answer)
    .models.filter(({ value }) => value !== "default")
    .map(({ value, displayName, supportedEffortLevels }) => ({
      id: value,
      label: displayName,
      family: claudeModelLogic.familyOf(value),
      efforts: supportedEffortLevels,
    }));
}

function ask(context: ScanContext, request: object, flags: string[] = []): Promise<unknown> {
  const own = accountSettings(context.directory);
  const env = {
    // Quiet mode would skip the usage request itself, so switch off its other parts one by one.
    ...without(context.env, ["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"]),
    // The session loads no settings of the user's, yet must find the same way out of the network.
    ...pickBy(variablesIn(own ? [own] : []), (_, name) => NETWORK_VARIABLE.test(name)),
    DISABLE_TELEMETRY: "1",
    DISABLE_ERROR_REPORTING: "1",
    CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
  };
  return withHelper({ ...context, env }, [...CONTROL_SESSION, ...flags], async (helper) => {
    helper.send({ type: "control_request", request_id: "1", request });
    return (await nextMessage(helper, ControlResponse))?.response.response;
  });
}
