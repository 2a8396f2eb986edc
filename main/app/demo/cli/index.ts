import { basename } from "node:path";
import { gaugesAt, SAMPLE_ACCOUNTS } from "../story.ts";
import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { copilot } from "./copilot.ts";
import type { Run } from "./stand-in.ts";

const STAND_INS: Record<string, (run: Run) => Promise<void>> = { claude, codex, copilot };

const [command = "", startedAt, ...args] = process.argv.slice(2);
const standIn = STAND_INS[command];
if (!standIn) {
  console.error(`The demo has no stand-in for ${command}.`);
  process.exit(1);
}

void standIn({
  args,
  accountIn(provider, folder) {
    const own = SAMPLE_ACCOUNTS.filter((account) => account.provider === provider);
    const named = own.find(({ name }) => folder && basename(folder) === `${provider}-${name}`);
    // An account added during the demo reads like the last sample.
    const account = named ?? own.at(folder ? -1 : 0);
    if (!account) throw new Error(`The demo has no ${provider} account.`);
    return account;
  },
  gaugesOf: (account) => gaugesAt(account, Number(startedAt), Date.now()),
});
