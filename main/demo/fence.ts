import type { Dispatch } from "#main/dispatcher.ts";
import { SAMPLE_ACCOUNTS } from "./story.ts";

export function hasSample(provider: unknown): boolean {
  return SAMPLE_ACCOUNTS.some((account) => account.provider === provider);
}

/** Refuses what would lead from the demo's throwaway home to a real sign-in. */
export function fenced(dispatch: Dispatch): Dispatch {
  return async (caller, name, input) => {
    const message = whyNot(name, (input ?? {}) as Record<string, unknown>);
    if (!message) return dispatch(caller, name, input);
    return { ok: false, error: { code: "forbidden", message } };
  };
}

function whyNot(name: string, input: Record<string, unknown>): string | undefined {
  // Some providers are read from the system's keychain, whatever the home folder is.
  if (name === "providers_switch" && !hasSample(input.provider)) {
    return "The demo has no sample account for this provider.";
  }
  if (name === "accounts_add" && input.directory !== undefined) {
    return "The demo reads none of your folders. Leave the folder empty for another sample account.";
  }
  if (name === "agent_tools_add") {
    return "The demo's CLIs are stand-ins. Leave the demo to give your own the tools.";
  }
  return undefined;
}
