import { z } from "zod";
import { outputOf, runHelper, withHelper } from "#main/system/helper-process.ts";
import type { Model } from "#shared/quota/provider.ts";
import type { Scan, ScanContext } from "../provider.ts";
import { nextMessage, unreadable } from "../replies.ts";
import { familyOf } from "./models.ts";
import { RpcReply, toScan } from "./scan-result.ts";

const INVALID_REQUEST = -32_600;

const ModelCatalog = z.object({
  models: z.array(
    z.object({
      slug: z.string(),
      display_name: z.string(),
      visibility: z.string(),
      priority: z.number(),
      supported_reasoning_levels: z.array(z.object({ effort: z.string() })),
    }),
  ),
});

export function scan(context: ScanContext): Promise<Scan> {
  // Plugins would sync from the network at every poll.
  return withHelper(context, ["app-server", "-c", "features.plugins=false"], async (helper) => {
    const request = (
      id: number,
      method: string,
      params?: object,
    ): Promise<RpcReply | undefined> => {
      helper.send({ id, method, params });
      return nextMessage(helper, RpcReply.extend({ id: z.literal(id) }));
    };

    const hello = await request(1, "initialize", {
      clientInfo: { name: "spillway", version: "1" },
    });
    if (!hello?.result) return unreadable("Codex");
    helper.send({ method: "initialized" });

    const who = await request(2, "account/read", { refreshToken: false });
    let limits = await request(3, "account/rateLimits/read", { excludeResetCreditDetails: true });
    // Older versions, such as 0.150, refuse any parameter.
    if (limits?.error?.code === INVALID_REQUEST)
      limits = await request(4, "account/rateLimits/read");
    return toScan(who, limits, Date.now());
  });
}

/** Its server says only that there is no account. */
export async function cannotOpenKeyring(context: ScanContext): Promise<boolean> {
  return (await runHelper(context, ["login", "status"])).errorText.includes("from keyring");
}

export async function listModels(context: ScanContext): Promise<Model[]> {
  return toModels(JSON.parse(await outputOf(context, ["debug", "models"])));
}

export function toModels(catalog: unknown): Model[] {
  return ModelCatalog.parse(catalog)
    .models.filter(({ visibility }) => visibility === "list")
    .toSorted((a, b) => a.priority - b.priority)
    .map((model) => ({
      id: model.slug,
      label: model.display_name,
      family: familyOf(model.slug),
      efforts: model.supported_reasoning_levels.map(({ effort }) => effort),
    }));
}
