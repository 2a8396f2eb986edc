import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Provider, Scan, ScanContext } from "#main/providers/provider.ts";
import { providerOf } from "#main/providers/providers.ts";
import { failed } from "#main/providers/replies.ts";
import type { Store } from "#main/store/store.ts";
import type { RawReply } from "#main/system/raw-reply.ts";
import { withTimeLimit } from "#main/system/time-limit.ts";
import type { Account } from "#shared/quota/account.ts";
import { DAY, formatDuration, HOUR, isAhead } from "#shared/time.ts";
import {
  directoryOf,
  isSetUp,
  notInstalledMessage,
  rememberProgram,
} from "../accounts/accounts.ts";
import { ownCall } from "../accounts/own-call.ts";
import { finishSharing, shareSettings } from "../accounts/shared-settings.ts";
import { modelsSetting } from "../accounts/survey.ts";
import { saveReplies } from "../replies/saved-replies.ts";
import { lockedKeyring } from "./locked-keyring.ts";
import { ScanRecords } from "./scan-records.ts";

/** Reads an account whose lease the caller holds. Whatever goes wrong is stored as a named failure. */
export async function scanAccount(
  store: Store,
  account: Account,
  stop: AbortSignal,
): Promise<void> {
  const provider = providerOf(account.provider);
  const finish = (scan: Scan): void =>
    stop.aborted
      ? new ScanRecords(store.db).release(account.id)
      : new ScanRecords(store.db).finish(account.id, scan, Date.now());

  const call = ownCall(store, account);
  const directory = directoryOf(account, store.env);
  if (!call) return finish(failed("not-installed", notInstalledMessage(provider)));
  rememberProgram(store, provider, call.program);
  if (!isSetUp(account, store.env))
    return finish(failed("signed-out", `${provider.name} is signed out.`));

  // For a launch that passes us by, such as one from an editor that names the directory.
  shareSettings(store, account);
  finishSharing(store, account);

  const cwd = await mkdtemp(join(tmpdir(), "spillway-scan-"));
  const context = (): ScanContext => {
    const signal = withTimeLimit(stop, provider.polling.timeout);
    return { ...call, account, directory, cwd, signal };
  };
  const replies: RawReply[] = [];
  // Another program's output, such as a keychain's, is no reply: it is the token itself.
  const onReply = (reply: RawReply): void => {
    if ((reply.program ?? call.program) === call.program) replies.push(reply);
  };
  try {
    const answer = await read(provider, { ...context(), onReply });
    const wasSignedOut = new ScanRecords(store.db).get(account.id).failure?.kind === "signed-out";
    const mayBeLock =
      !wasSignedOut && (answer.failure?.kind === "signed-out" || waitsForUser(answer));
    const scan = (mayBeLock && (await lockedKeyring(provider, context()))) || answer;
    finish(scan);
    if (!stop.aborted) await saveReplies(store.db, account.id, scan, replies);
    if (scan.reading && !stop.aborted) await refreshModels(store, provider, context);
  } finally {
    await rm(cwd, { recursive: true, force: true });
  }
}

async function read({ name, polling, loadReader }: Provider, context: ScanContext): Promise<Scan> {
  const scan = await loadReader()
    .then((reader) => reader.scan(context))
    .catch((error: NodeJS.ErrnoException): Scan =>
      failed("unreachable", `${name} could not be asked (${error.code ?? error.name}).`),
    );

  // A CLI that waits for a sign-in runs out of time too, and must not be started again for that.
  if (scan.reading || waitsForUser(scan) || !context.signal.aborted) return scan;
  return failed("timed-out", `${name} did not answer within ${formatDuration(polling.timeout)}.`);
}

function waitsForUser(scan: Scan): boolean {
  return scan.failure !== undefined && scan.retryAfter === Infinity;
}

async function refreshModels(
  { db, settings }: Store,
  provider: Provider,
  context: () => ScanContext,
): Promise<void> {
  const setting = modelsSetting(provider.id);
  const isOurTurn = db.transaction(() => {
    const known = settings.get(setting);
    const isDue = Date.now() >= known.askAgainAt || isAhead(known.askAgainAt - DAY, Date.now());
    if (isDue) settings.set(setting, { ...known, askAgainAt: Date.now() + HOUR });
    return isDue;
  });
  if (!isOurTurn) return;

  // The old list serves until a later scan gets a new one.
  const models = await (await provider.loadReader()).listModels(context()).catch(() => []);
  if (models.length > 0) settings.set(setting, { askAgainAt: Date.now() + DAY, models });
}
