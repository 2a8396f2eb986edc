import { outputOf } from "#main/system/helper-process.ts";
import type { Model } from "#shared/quota/provider.ts";
import type { Scan, ScanContext } from "../provider.ts";
import { unreadable } from "../replies.ts";
import { subjectOf } from "../reply-parts.ts";
import { jsonSettings } from "../settings-files.ts";
import { requestUsage } from "../usage-request.ts";
import { combined, fromRequestCount, fromSummary, toScan } from "./gauges.ts";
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
  const hasOtherPlan = first.failure?.kind === "unreadable" || first.reading?.gauges.length === 0;
  return {
    identity,
    ...(key && hasOtherPlan ? await askDashboard(context, token, key, first) : first),
  };
}

/** Its refusal of the CLI's token says nothing about the sign-in, so only a reading counts. */
async function askDashboard(
  context: ScanContext,
  token: string,
  subject: string,
  first: Scan,
): Promise<Scan> {
  const user = encodeURIComponent(subject.split("|").at(-1) ?? subject);
  const headers = { cookie: `WorkosCursorSessionToken=${user}%3A%3A${token}` };

  let { reading } = first;
  let isAnswered = true;
  for (const [path, read] of [
    ["usage-summary", fromSummary],
    [`usage?user=${user}`, fromRequestCount],
  ] as const) {
    const answer = await requestUsage(
      context,
      { name: "Cursor", url: `https://cursor.com/api/${path}`, headers },
      read,
    );
    if (answer.failure?.kind === "throttled")
      return reading?.gauges.length ? { ...answer, reading } : answer;
    isAnswered &&= Boolean(answer.reading) || answer.failure?.kind === "unreadable";
    if (answer.reading) reading = reading ? combined(reading, answer.reading) : answer.reading;
  }
  // A reading with no gauge would replace one that still holds.
  return reading && (isAnswered || reading.gauges.length > 0) ? { reading } : unreadable("Cursor");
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
