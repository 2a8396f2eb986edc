import { devNull } from "node:os";
import { z } from "zod";
import { type HelperSetting, outputOf, runHelper } from "#main/system/helper-process.ts";
import { request } from "#main/system/request.ts";
import { withTimeLimit } from "#main/system/time-limit.ts";
import type { Model } from "#shared/quota/provider.ts";
import { SECOND } from "#shared/time.ts";
import type { Scan, ScanContext } from "../provider.ts";
import { failed, parseJson } from "../replies.ts";
import { SIGNED_OUT, toScan } from "./gauges.ts";
import { antigravityModelLogic } from "./models.ts";
import { printedJson, unattended } from "./unattended.ts";

/** Before it, `/usage` goes to the model as a prompt. */
const LEAST_VERSION = "1.1.11";
const SIGN_IN_SERVICE = "https://oauth2.googleapis.com/";

export function scan(context: ScanContext): Promise<Scan> {
  return unattended(context, read);
}

async function read(setting: HelperSetting): Promise<Scan> {
  const [version = "0"] = /\d+\.\d+\.\d+/.exec(await outputOf(setting, ["--version"])) ?? [];
  if (version.localeCompare(LEAST_VERSION, "en", { numeric: true }) < 0) {
    return failed(
      "unreadable",
      `Reading the usage needs \`agy\` ${LEAST_VERSION} or later. Update it.`,
    );
  }
  if (!(await isOnline(setting)))
    return failed("unreachable", "Antigravity is not read while offline.");

  const args = ["--log-file", devNull, "--output-format", "json", "-p", "/usage"];
  const { output, errorText } = await runHelper(setting, args);
  const result = toScan(parseJson(z.unknown(), printedJson(output)), Date.now());
  // The same words show for a moment while the keyring loads, so they count only with no reading.
  return result.failure && errorText.includes("Authentication required") ? SIGNED_OUT : result;
}

/** Offline, `agy` cannot renew its token and takes that for being signed out. */
async function isOnline({ env, signal }: HelperSetting): Promise<boolean> {
  if (env.SPILLWAY_TEST_ORIGIN) return true;
  return request(SIGN_IN_SERVICE, {
    method: "HEAD",
    env,
    signal: withTimeLimit(signal, 10 * SECOND),
  }).then(
    () => true,
    () => false,
  );
}

export async function listModels(context: ScanContext): Promise<Model[]> {
  return toModels(await unattended(context, (setting) => outputOf(setting, ["models"])));
}

export function toModels(listing: string): Model[] {
  return [...listing.matchAll(/^(\S+)\t(.+)$/gm)].map(([, id = "", label = ""]) => ({
    id,
    label,
    family: antigravityModelLogic.familyOf(id),
    // The effort is part of the id.
    efforts: [],
  }));
}
