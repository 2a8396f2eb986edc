import { join } from "node:path";
import { z } from "zod";
import { readText } from "#main/system/files.ts";
import { withHelper } from "#main/system/helper-process.ts";
import { request } from "#main/system/request.ts";
import type { ScanContext } from "../provider.ts";
import { parseJson } from "../replies.ts";

/** The server is to answer one question: no scheduled prompt, no write to the settings. */
const QUIET = {
  NO_COLOR: "1",
  KIMI_CODE_MODEL_CATALOG_REFRESH_ON_START: "0",
  KIMI_DISABLE_CRON: "1",
  KIMI_DISABLE_TELEMETRY: "1",
};

/** The usage as the CLI's own server has it. Asking makes the CLI renew a lapsed token. */
export function askLocalServer(context: ScanContext): Promise<unknown> {
  const { directory, signal, onReply } = context;
  const env = { ...context.env, ...QUIET };
  return withHelper({ ...context, env }, ["web", "--no-open", "--port", "0"], async ({ lines }) => {
    for await (const line of lines) {
      const [origin] = /http:\/\/127\.0\.0\.1:\d+/.exec(line) ?? [];
      if (!origin) continue;

      const headers = {
        authorization: `Bearer ${readText(join(directory, "server.token"))?.trim()}`,
      };
      const { text } = await request(`${origin}/api/v1/oauth/usage`, {
        headers,
        env,
        signal,
        onReply,
      });
      return parseJson(z.unknown(), text);
    }
    return undefined;
  });
}
