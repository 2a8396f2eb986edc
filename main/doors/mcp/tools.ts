import type { Tool } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import type { Operation } from "#shared/operations/operation.ts";
import { operations } from "#shared/operations/table.ts";

/** Every operation that an agent may call, as the table declares it. */
export function listTools(): Tool[] {
  return Object.entries<Operation>(operations)
    .filter(([, { callers }]) => callers.includes("mcp"))
    .map(([name, { summary, input, output, effect }]) => ({
      name,
      description: summary,
      inputSchema: jsonSchema(input, "input"),
      outputSchema: jsonSchema(output, "output"),
      // No `openWorldHint: false`: with it, Codex would let a model change a rule without asking.
      annotations: { readOnlyHint: effect === "read", destructiveHint: effect === "destructive" },
    }));
}

function jsonSchema(schema: z.ZodType, io: "input" | "output"): Tool["inputSchema"] {
  // MCP takes a schema that names no dialect as 2020-12. Unnamed, draft-07 checkers accept it too.
  const { $schema: _, ...unnamed } = z.toJSONSchema(schema, {
    io,
    target: "draft-2020-12",
    override({ jsonSchema: part }) {
      // Our patterns are in JavaScript's dialect, which not every client's checker can compile.
      // The dispatcher applies them anyway, and its errors say what they mean.
      delete part.pattern;
      if (part.type === "string") delete part.allOf;
      if (part.maximum === Number.MAX_SAFE_INTEGER) delete part.maximum;
      if (part.minimum === Number.MIN_SAFE_INTEGER) delete part.minimum;
    },
  });
  return unnamed as Tool["inputSchema"];
}
