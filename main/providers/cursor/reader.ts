import { outputOf } from "#main/system/helper-process.ts";
import type { Model } from "#shared/quota/provider.ts";
import type { Scan, ScanContext } from "../provider.ts";
import { subjectOf } from "../reply-parts.ts";
import { jsonSettings } from "../settings-files.ts";
import { requestUsage } from "../usage-request.ts";
import { fromRequestCount, fromSummary, toScan } from "./gauges.ts";
import { cursorModelLogic } from "./models.ts";
import { configFile } from "./places.ts";
import { tokenOf } from "./token.ts";

const PERIOD_USAGE = {
  name: "Cursor",
  url: "https://api2.cursor.sh/aiserver.v1.DashboardService/GetCurrentPeriodUsage",
  method: "POST",
  body: "{}",
} as const;

export async function scan(context: ScanContext): Promise<Scan> {
  const token = await tokenOf(context);
  if (typeof token !== "string") return token;

  const key = subjectOf(token);
  const config = jsonSettings<{ authInfo: { email?: string } }>(configFile(context.env)).settings;
  const identity = key ? { key, email: config?.authInfo?.email ?? null } : undefined;

  const headers = {
    authorization: `Bearer ${token}`,
    "content-type": "application/json",
    "connect-protocol-version": "1",
  };
  const first = await requestUsage(context, { ...PERIOD_USAGE, headers }, toScan);
  const hasOtherPlan = key && first.failure?.kind === "unreadable";
  return { identity, ...((hasOtherPlan && (await askDashboard(context, token, key))) || first) };
}

/** Its refusal of the CLI's token says nothing about the sign-in, so only a reading counts. */
async function askDashboard(
  context: ScanContext,
  token: string,
  subject: string,
): Promise<Scan | null> {
  const user = encodeURIComponent(subject.split("|").at(-1) ?? subject);
  const headers = { cookie: `WorkosCursorSessionToken=${user}%3A%3A${token}` };

  for (const [path, read] of [
    ["usage-summary", fromSummary],
    [`usage?user=${user}`, fromRequestCount],
  ] as const) {
    const answer = await requestUsage(
      context,
      { name: "Cursor", url: `https://cursor.com/api/${path}`, headers },
      read,
    );
    if (answer.reading ?? answer.failure?.kind === "throttled") return answer;
  }
  return null;
}

export async function listModels(context: ScanContext): Promise<Model[]> {
  return toModels(
    await outputOf({ ...context, env: { ...context.env, NO_COLOR: "1" } }, ["models"]),
  );
}

export function toModels(listing: string): Model[] {
  const rows = listing.replaceAll("\u200B", "").matchAll(/^(\S+) - (.+)$/gm);
  return [...rows].map(([, id = "", label = ""]) => ({
    id,
    label: label
      .replace(/\((current|default).*/, "")
      .replaceAll(/\s+/g, " ")
      .trim(),
    family: cursorModelLogic.familyOf(id),
    // The effort is part of the id.
    efforts: [],
  }));
}
