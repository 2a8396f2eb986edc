import assert from "node:assert/strict";
import { connectMcp } from "#e2e/support/mcp-client.ts";
import type { Sandbox } from "#e2e/support/sandbox.ts";

/**
 * The parts that are loaded on demand, where a missing file or a newer Node's API would hide.
 * Each runs on every kind of install, in a box that is signed in to Claude, at 42 %.
 */
export const FEATURES: Record<string, (box: Sandbox) => Promise<void>> = {
  async "serves MCP, as its printed settings start it"(box) {
    const { config } = await box.json(["mcp", "status"]);
    const { command, args } = JSON.parse(config).mcpServers.spillway;
    const mcp = await connectMcp(box, [command, ...args]);
    const { accounts } = await mcp.call("usage_overview").finally(mcp.close);

    assert.equal(accounts[0].gauges[0].usedPercent, 42);
  },
};
