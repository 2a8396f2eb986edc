import { SPILLWAY_CLI } from "#e2e/support/paths.ts";
import { NODES, printTable, ratio, timesOf } from "./beside-node.ts";
import { atBothSizes } from "./used-machine.ts";

const RUNS = 7;
const STATUS_LINE = "usage --format line";
const COMMANDS = [
  STATUS_LINE,
  "usage",
  "rules list",
  "explain -- claude -p hello",
  "activity",
  "accounts",
  "spend",
  "budgets",
  "plan --budget free --job nightly --items 130",
  "ledger",
  "batch list",
  "batch status job-0",
  "projects list",
  "agents list",
  "triggers list",
  "runs list",
  "running",
  "folders",
  "override",
  "mcp status",
  "phone status",
  "--help",
  "complete-words -- rules delete rule-1",
];

console.log(`Commands that only read, with fresh readings; medians of ${RUNS} runs in turn`);
await atBothSizes(async (box) => {
  const columns = NODES.map(({ program }) => {
    const commands = COMMANDS.map((command) => [program, SPILLWAY_CLI, ...command.split(" ")]);
    // Twice, since every figure rests on it.
    const bareNode = [program, "-e", "0"];
    const [first = 0, ...times] = timesOf(box, [bareNode, ...commands, bareNode], RUNS);
    const bare = (first + times.pop()!) / 2;
    return [
      `${bare.toFixed(0)} ms`,
      ...times.map((ms, row) => ratio(ms, bare, COMMANDS[row] === STATUS_LINE ? 2 : 3)),
    ];
  });
  printTable(["node -e 0", ...COMMANDS], columns);
});
