export const READING_TOOLS = ["Read", "Glob", "Grep"];

/** No mode keeps Kimi from editing a repository. An agent that lacks the tools does. */
export function agentFile(tools: readonly string[], instructions = "${base_prompt}"): string {
  const head = ["name: spillway", "description: Changes nothing.", `tools: [${tools.join(", ")}]`];
  return ["---", ...head, "---", instructions, ""].join("\n");
}
