import { createHash } from "node:crypto";
import { z } from "zod";
import { outputOf } from "#main/system/helper-process.ts";
import type { Model } from "#shared/quota/provider.ts";
import type { Scan, ScanContext } from "../provider.ts";
import { failed, parseJson } from "../replies.ts";
import { requestUsage } from "../usage-request.ts";
import * as go from "./go-gauges.ts";
import { keyOf } from "./keys.ts";
import { familyOf, planOf, PLANS } from "./models.ts";
import * as zai from "./zai-gauges.ts";

const ZAI_PATH = "/api/monitor/usage/quota/limit";

/** Each key, with the one host that it may go to. */
const SERVICES = [
  {
    integration: "opencode-go",
    name: "OpenCode Go",
    url: "https://opencode.ai/zen/go/v1/usage",
    refusals: { 403: failed("signed-out", "This OpenCode key has no Go plan.") },
    toScan: go.toScan,
  },
  {
    integration: "zai-coding-plan",
    name: "Z.AI",
    url: `https://api.z.ai${ZAI_PATH}`,
    toScan: zai.toScan,
  },
  {
    integration: "zhipuai-coding-plan",
    name: "Z.AI",
    url: `https://open.bigmodel.cn${ZAI_PATH}`,
    toScan: zai.toScan,
  },
];

const ListedModel = z.object({
  id: z.string(),
  providerID: z.string(),

  release_date: z.string().catch(""),
  variants: z.record(z.string(), z.unknown()).catch({}),
});

export async function scan(context: ScanContext): Promise<Scan> {
  const { account, directory } = context;
  for (const { integration, toScan, ...service } of SERVICES) {
    const key = PLANS.get(integration) === account.id && keyOf(directory, integration);
    if (!key) continue;

    // A key names no one. A few digits of its hash tell when it has been swapped for another.
    const identity = {
      key: createHash("sha256").update(key).digest("hex").slice(0, 8),
      email: null,
    };
    const headers = { authorization: `Bearer ${key}` };
    return { identity, ...(await requestUsage(context, { ...service, headers }, toScan)) };
  }
  return failed("signed-out", "OpenCode has no key for this plan.");
}

export async function listModels(context: ScanContext): Promise<Model[]> {
  return toModels(await outputOf(context, ["models", "--verbose", "--pure"]));
}

/** Only the plans' models: any other is billed by use. */
export function toModels(listing: string): Model[] {
  return [...listing.matchAll(/^\{$.*?^\}$/gms)]
    .flatMap(([text]) => parseJson(ListedModel, text) ?? [])
    .toSorted((a, b) => b.release_date.localeCompare(a.release_date))
    .map(({ providerID, id: name, variants }) => {
      const id = `${providerID}/${name}`;
      // Both plans serve models of one name.
      const label = `${name} (${planOf(id) === "opencode:go" ? "Go" : "Z.AI"})`;
      return { id, label, family: familyOf(id), efforts: Object.keys(variants) };
    })
    .filter(({ id }) => planOf(id) !== null);
}
