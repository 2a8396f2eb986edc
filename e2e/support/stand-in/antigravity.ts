import type { AccountState } from "./account.ts";
import { type Routes, type Service, withMadeUpToken } from "./routes.ts";

export const antigravityService: Service = {
  hosts: ["oauth2.googleapis.com"],
  addRoutes,
};

function addRoutes(routes: Routes): void {
  const signedIn = withMadeUpToken(routes, "antigravity");
  routes.route(
    "GET",
    "/fake-agy/usage",
    signedIn((exchange, account) => account.serveUsage(exchange, () => report(account.state))),
  );
}

/** What the fake `agy` prints. The session and week are Gemini's; `models` has `claude-gpt`'s week. */
function report(state: AccountState): object {
  const { session, weekly, sessionResetsAt, weeklyResetsAt, models } = state;
  const bucket = (group: string, window: string, used: number | null): object => ({
    id: `${group}-${window}`,
    window,
    remaining_fraction: used === null ? undefined : Math.fround(1 - used / 100),
    reset_time: new Date(window === "5h" ? sessionResetsAt : weeklyResetsAt),
  });
  const groups = [
    {
      name: "Gemini Models",
      buckets: [bucket("gemini", "weekly", weekly), bucket("gemini", "5h", session)],
    },
    { name: "Claude and GPT models", buckets: [bucket("3p", "weekly", models["claude-gpt"] ?? 0)] },
  ];
  return { status: "SUCCESS", num_turns: 0, command: { name: "usage", data: { groups } } };
}
