import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import type { Sandbox } from "./sandbox.ts";

/** The SDK's own client, over `spillway mcp`. It checks each result against the tool's schema. */
export async function connectMcp(box: Sandbox, argv = [...box.cli, "mcp"]) {
  const [command = "", ...args] = argv;
  const client = new Client({ name: "test", version: "0" });
  await client.connect(new StdioClientTransport({ command, args, env: box.env, cwd: box.project }));
  const { tools } = await client.listTools();

  async function attempt(name: string, input: object) {
    const result = (await client.callTool({ name, arguments: { ...input } })) as CallToolResult;
    const text = result.content.map((part) => (part.type === "text" ? part.text : "")).join("");
    return { ...result, text };
  }

  return {
    tools,
    // oxlint-disable-next-line typescript/no-explicit-any -- tests assert on the shape
    async call(name: string, input = {}): Promise<any> {
      const { isError, text, structuredContent } = await attempt(name, input);
      if (isError) throw new Error(`${name} failed: ${text}`);
      return structuredContent;
    },
    /** What the model is told about a call that must fail. */
    async refusal(name: string, input = {}): Promise<string> {
      const { isError, text } = await attempt(name, input);
      if (!isError) throw new Error(`${name} did not fail: ${text}`);
      return text;
    },
    close: () => client.close(),
  };
}

export type McpClient = Awaited<ReturnType<typeof connectMcp>>;
