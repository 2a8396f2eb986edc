import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "#e2e/support/app.ts";
import { Endpoint, setBudget, writeItems } from "#e2e/support/batches.ts";
import { connectMcp } from "#e2e/support/mcp-client.ts";
import { ask, freePort, untilServing } from "#e2e/support/phone-server.ts";
import { rule, TO_CODEX, useRules } from "#e2e/support/rules.ts";
import { PROVIDERS } from "#main/providers/providers.ts";
import { operations } from "#shared/operations/table.ts";

/** Every made-up token has this in it. A JWT is also looked for by its header. */
const TOKEN = /made-up|eyJhbGci/;

const READS = Object.entries(operations)
  .filter(([, { effect, input }]) => effect === "read" && input.safeParse({}).success)
  .map(([name]) => name);

const COMMANDS = [
  "usage --json",
  "accounts list --json",
  "rules export",
  "activity --why",
  "doctor",
  "bug-report --out report.json",
  "ledger export",
  "batch list --json",
  "explain --json -- claude -p hi",
];

function textUnder(folder) {
  return readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile())
    .map((file) => readFileSync(file, "latin1"))
    .join("\n");
}

test("planted tokens show in no store, log, export, bug report, window, MCP or HTTP reply", async ({
  box,
  launch,
}) => {
  test.setTimeout(300_000);
  box.env.ENDPOINT_KEY = "made-up-endpoint-key";
  box.env.OPENAI_API_KEY = "made-up-inherited-key";
  const accounts = PROVIDERS.map(({ id }) => box.signIn(id, { session: 95 }));
  for (const { dir } of accounts.slice(0, 2)) expect(textUnder(dir)).toMatch(TOKEN);
  await useRules(box, rule("overflow", TO_CODEX));
  await box.json(["phone", "on", "--port", String(await freePort())]);

  const app = await launch();
  const server = box.start([...box.cli, "serve"]);
  const seen = { app: "" };
  app.electron.process().stderr.on("data", (text) => (seen.app += text));
  const record = async (args) => {
    const { stdout, stderr } = await box.spillway(args);
    seen[args.join(" ")] = `${seen[args.join(" ")] ?? ""}${stdout}${stderr}`;
  };

  // Servers that quote a key back, in a refusal or in a reply that makes no sense.
  const endpoint = new Endpoint(box);
  const echo = { error: { message: `Bad key: ${box.env.ENDPOINT_KEY}` } };
  endpoint.script = (_, count) => (count > 1 ? { status: 401, body: echo } : undefined);
  await setBudget(box, 100_000);
  writeItems(box, 3);
  await record(endpoint.run("--budget free --per-item 900 --key-env ENDPOINT_KEY"));
  await record(["run", "--", "claude", "-p", "hi"]);
  for (const usageStatus of [200, 401]) {
    for (const account of accounts) {
      const quoted = account.usageRequests()[0]?.headers.authorization ?? "made-up";
      const nested = JSON.stringify({ [quoted]: [quoted] });
      const usageBody = { error: { message: quoted }, [quoted]: quoted, nested };
      account.set({ usageStatus, usageBody: usageStatus === 200 ? usageBody : `<p>${quoted}</p>` });
    }
    await record(["usage", "--refresh"]);
    for (const command of COMMANDS) await record(command.split(" "));
  }

  const { url } = await untilServing(box);
  const { code } = await box.json(["phone", "pair"]);
  const { token } = (await ask(url, "/api/pair", { body: { code, name: "Mine" } })).json.output;
  const mcp = await connectMcp(box);
  for (const name of READS) {
    seen[`phone ${name}`] = (await ask(url, `/api/call/${name}`, { token, body: {} })).text;
    seen[`window ${name}`] = await app.page.evaluate((it) => window.spillway.call(it, {}), name);
    if (mcp.tools.some((tool) => tool.name === name))
      seen[`mcp ${name}`] = JSON.stringify(await mcp.call(name));
  }
  await mcp.close();
  const file = join(box.project, "from-window.json");
  await app.page.evaluate((it) => window.spillway.call("bug_report_save", it), { file });
  for (const name of ["report.json", "from-window.json"]) {
    seen[name] = readFileSync(join(box.project, name), "utf8");
    expect(seen[name]).toContain('"nested"');
    expect(seen[name]).not.toMatch(/@|example\.com|:\/\//);
    expect(seen[name]).not.toContain(box.root);
  }
  Object.assign(seen, { serve: server.output(), "the data folder": textUnder(box.spillwayHome) });

  for (const door of ["phone", "window", "mcp"])
    expect(seen[`${door} usage_overview`]).toContain("kimi:default");
  expect(endpoint.requests[0].headers.authorization).toContain(box.env.ENDPOINT_KEY);
  expect(Object.keys(seen).filter((place) => TOKEN.test(seen[place]))).toEqual([]);
});
