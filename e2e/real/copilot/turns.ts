import type { StandInAccount, Turn } from "#e2e/support/stand-in/account.ts";

export const bash = (command: string, more = {}) => ({
  name: "bash",
  input: { command, description: "A step", ...more },
});

export const create = (path: string) => ({ name: "create", input: { path, file_text: "x" } });

/** What Copilot told its model of the latest tool call. */
export function toolResultIn(account: StandInAccount): string | undefined {
  const { messages } = account.turns().findLast(hasTools)!.body as {
    messages: { role: string; content: string }[];
  };
  return messages.findLast(({ role }) => role === "tool")?.content;
}

function hasTools({ body }: Turn): boolean {
  return Boolean((body as { tools?: unknown[] }).tools?.length);
}
