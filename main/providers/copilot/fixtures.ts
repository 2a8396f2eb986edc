import { sampleText } from "../sample-fixtures.ts";
import { fromUser } from "./gauges.ts";

/** The result of `account.getCurrentAuth`, which is each sample's second line. */
export function authIn(name) {
  return JSON.parse(sampleText("copilot", `rpc-${name}.jsonl`).split("\n")[1]).result;
}

/** For `damaged-replies.test.ts`: each with every percent that its reply truly states. */
export const REPLIES = [
  // A negative percent is how it says that the limit is passed, so junk of -1 truly reads as 100.
  ["Copilot", fromUser, authIn("credits").authInfo.copilotUser, [42.7, 42.733333, 100]],
  ["Copilot past its limit", fromUser, authIn("overage").authInfo.copilotUser, [100]],
];
