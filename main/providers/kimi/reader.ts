import { z } from "zod";
import { readText } from "#main/system/files.ts";
import type { Model } from "#shared/quota/provider.ts";
import { SECOND } from "#shared/time.ts";
import type { Scan, ScanContext } from "../provider.ts";
import { failed, parseJson, renewalPending, unreadable } from "../replies.ts";
import { subjectOf } from "../reply-parts.ts";
import { requestUsage } from "../usage-request.ts";
import { configOf, PLAN_PROVIDER, regionOf } from "./config.ts";
import { fromLocalServer, toScan } from "./gauges.ts";
import { askLocalServer } from "./local-server.ts";
import { kimiModelLogic } from "./models.ts";

/** A revoked sign-in keeps its file, with an empty token. */
const Tokens = z.object({ access_token: z.string().min(1), expires_at: z.number() });

const SIGNED_OUT = failed("signed-out", "Kimi is signed out.");
const NO_PLAN = failed("signed-out", "This Kimi account has no Kimi Code plan.");

export async function scan(context: ScanContext): Promise<Scan> {
  const tokens = tokensIn(context.directory);
  if (!tokens) return SIGNED_OUT;
  const key = subjectOf(tokens.access_token);
  return { identity: key ? { key, email: null } : undefined, ...(await read(context)) };
}

async function read(context: ScanContext): Promise<Scan> {
  const first = await askService(context);
  if (first.reading || first === NO_PLAN || first.failure?.kind === "throttled") return first;

  const before = tokensIn(context.directory)?.access_token;
  const served = fromLocalServer(await askLocalServer(context), Date.now());
  // The service itself says more than the server does, so it is asked again with a new token.
  const isRenewed = tokensIn(context.directory)?.access_token !== before;
  const direct = isRenewed ? await askService(context) : first;
  return direct.reading || !served.reading ? direct : served;
}

async function askService(context: ScanContext): Promise<Scan> {
  const { baseUrl } = regionOf(context.directory);
  const tokens = tokensIn(context.directory);
  if (!tokens) return SIGNED_OUT;
  if (baseUrl === null) return unreadable("Kimi");
  // To the CLI, a zero is a token with no end.
  if ((tokens.expires_at || Infinity) * SECOND < Date.now() + 10 * SECOND)
    return renewalPending("Kimi");

  const headers = { authorization: `Bearer ${tokens.access_token}` };
  return requestUsage(
    context,
    { name: "Kimi", url: `${baseUrl}/usages`, headers, refusals: { 404: NO_PLAN } },
    toScan,
  );
}

function tokensIn(directory: string): z.infer<typeof Tokens> | undefined {
  return parseJson(Tokens, readText(regionOf(directory).tokenFile));
}

/** From the file that `kimi provider list` prints, which spares a process and its API keys. */
export async function listModels({ directory }: ScanContext): Promise<Model[]> {
  return Object.entries(configOf(directory).settings?.models ?? {})
    .filter(([, { provider }]) => provider === PLAN_PROVIDER)
    .map(([id, { display_name: label = id, support_efforts: efforts = [] }]) => ({
      id,
      label,
      family: kimiModelLogic.familyOf(id),
      efforts,
    }));
}
