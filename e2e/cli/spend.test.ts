import {
  appendFileSync,
  chmodSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  truncateSync,
} from "node:fs";
import { join } from "node:path";
import { gzipSync, zstdCompressSync } from "node:zlib";
import { DatabaseSync } from "@photostructure/sqlite";
import { connectMcp } from "#e2e/support/mcp-client.ts";
import { addAccount } from "#e2e/support/rules.ts";
import { AS_A_USER, withStore } from "#e2e/support/store.ts";
import { expect, test } from "#e2e/support/test.ts";
import {
  asLines,
  claudeFile,
  claudeReply,
  codexUsage,
  makeTranscripts,
  PRIVATE_WORD,
  saveFile,
} from "#e2e/support/transcripts.ts";
import { DAY, HOUR, toIso } from "#shared/time.ts";

const byKey = ({ rows }, pick) => Object.fromEntries(rows.map((row) => [row.key, pick(row)]));
const outputs = async (box, ...args) =>
  byKey(await box.json(["spend", ...args]), ({ tokens }) => tokens.output);
const fileIn = (box, name, directory = join(box.home, ".claude")) =>
  claudeFile(directory, "/shop", name);
const reply = (id, output, more = {}) =>
  claudeReply({ id, cwd: "/shop", tokens: { output }, ...more });
const stored = (box) =>
  readdirSync(box.spillwayHome)
    .filter((name) => name.startsWith("spillway.db"))
    .map((name) => readFileSync(join(box.spillwayHome, name), "latin1"))
    .join("");

// The larger is read on several threads.
test.for([5, 70])(
  "counts exactly with readers side by side, and keeps no text: %d MB",
  async (megabytes, { box }) => {
    const truth = makeTranscripts(box.home, { seed: megabytes, megabytes });
    const providers = ["claude", "codex"];
    const reports = await Promise.all(
      providers.map((id) => box.json(["spend", "--since", "30d", "--provider", id])),
    );

    expect(reports.map((report) => byKey(report, ({ tokens }) => tokens))).toEqual([
      truth.claude,
      truth.codex,
    ]);
    expect(reports[0].reading.unread.count).toBe(0);
    expect(stored(box)).not.toContain(PRIVATE_WORD);
  },
);

test("a file that grows, is cut short, replaced or deleted counts each reply once", async ({
  box,
}) => {
  const second = asLines([reply("b", 20)]);
  const file = saveFile(fileIn(box, "one"), asLines([reply("a", 1)]) + second.slice(0, 300));
  expect(await outputs(box)).toEqual({ "/shop": 1 });

  appendFileSync(file, second.slice(300) + asLines([reply("a", 5)]).trim());
  expect(await outputs(box)).toEqual({ "/shop": 25 });

  truncateSync(file, 10);
  appendFileSync(file, `\n${asLines([reply("c", 300), reply("a", 1), reply("b", 20)])}`);
  expect(await outputs(box)).toEqual({ "/shop": 325 });

  rmSync(file);
  saveFile(fileIn(box, "copy"), second);
  expect((await box.json(["spend"])).rows).toMatchObject([{ replies: 3, tokens: { output: 325 } }]);
});

test("bad lines and files are reported, and all the rest is counted", async ({ box }) => {
  const huge = "x".repeat(17 * 1024 * 1024);
  const damaged = saveFile(
    fileIn(box, "damaged"),
    [
      JSON.stringify({ message: { role: "user", content: huge } }),
      JSON.stringify({ type: "of-a-later-version", usage: 1 }),
      "null",
      JSON.stringify({ ...reply("huge", 9), huge }),
      JSON.stringify(reply("negative", -9)),
      JSON.stringify({ ...reply("timeless", 9), timestamp: "soon" }),
      `{"parentUuid":null,"message":{"id":"torn${JSON.stringify(reply("glued", 1))}`,
      `${JSON.stringify(reply("spaced", 20), null, 1).replaceAll("\n", "")}\r`,
      "",
    ].join("\n"),
  );
  saveFile(`${fileIn(box, "packed")}.zst`, zstdCompressSync(asLines([reply("z", 300)])));
  saveFile(`${fileIn(box, "packed")}.gz`, gzipSync(asLines([reply("z", 300), reply("g", 4000)])));
  const notPacked = saveFile(`${fileIn(box, "broken")}.zst`, "not what its name says");
  const locked = saveFile(fileIn(box, "locked"), asLines([reply("l", 50_000)]));
  chmodSync(locked, 0);
  symlinkSync("..", join(locked, "../loop"));
  await box.run(["mkfifo", fileIn(box, "pipe")]);

  const { code, stdout, stderr } = await box.shell(
    `${AS_A_USER} ${box.cli.join(" ")} spend --json`,
  );
  expect([code, JSON.parse(stdout).total.output]).toEqual([0, 4321]);
  expect(stderr.trim().split("\n")).toEqual([
    expect.stringContaining(`${notPacked}: it cannot be read`),
    `${damaged}: 3 lines could not be understood.`,
    `${locked}: it cannot be read (EACCES: permission denied).`,
  ]);

  chmodSync(locked, 0o600);
  expect(await outputs(box)).toEqual({ "/shop": 54_321 });
});

test("groups and filters, for the command and for an agent", async ({ box }) => {
  const old = Date.now() - 10 * DAY;
  saveFile(
    fileIn(box, "one"),
    asLines([reply("a", 1, { at: old }), reply("b", 20, { cwd: "/shop/src" })]),
  );
  saveFile(
    fileIn(box, "two"),
    asLines([reply("c", 300, { sessionId: "two", model: "claude-haiku-4-5" })]),
  );

  expect(await outputs(box)).toEqual({ "/shop": 320 });
  expect(await outputs(box, "--by", "model")).toEqual({
    "claude-opus-5-6": 20,
    "claude-haiku-4-5": 300,
  });
  expect(await outputs(box, "--by", "conversation", "--since", "2w")).toEqual({
    one: 21,
    two: 300,
  });
  const days = await box.json(["spend", "--by", "day", "--since", "2020-01-01"], {
    env: { TZ: "Etc/GMT-14" },
  });
  expect(days.rows.at(-1)).toMatchObject({ key: toIso(old + 14 * HOUR).slice(0, 10), replies: 1 });
  for (const bad of [
    ["--since", "lately"],
    ["--since", "2999-01-01"],
    ["--account", "claude:nobody"],
  ])
    expect(await box.spillway(["spend", ...bad])).toMatchObject({ code: 2 });

  const mcp = await connectMcp(box);
  const report = await mcp
    .call("spend_report", { by: "conversation", limit: 1 })
    .finally(mcp.close);
  expect(report).toMatchObject({ rows: [{ key: "two" }], moreRows: 1, total: { output: 320 } });
});

test("gives a project its share of the week, and the rest to elsewhere", async ({ box }) => {
  const account = box.signIn("claude", { weekly: 10 });
  await box.json(["usage"]);
  await withStore(box, (db) =>
    db.exec(`UPDATE history SET first_at = first_at - ${HOUR}, last_at = last_at - ${HOUR}`),
  );
  saveFile(fileIn(box, "one"), asLines([reply("a", 100, { at: Date.now() - HOUR / 2 })]));
  const gauges = [
    { window: "weekly", pool: null, usedPercent: 41, resetsAt: account.state.weeklyResetsAt },
  ];
  await withStore(box, (db) =>
    db
      .prepare("INSERT INTO history VALUES (?, ?2, ?2, ?)")
      .run(account.id, Date.now(), JSON.stringify(gauges)),
  );

  const { stdout } = await box.spillway(["spend", "--window", "weekly"]);
  expect(stdout).toMatch(/\/shop .* about 31% of Claude's week/);
  expect(stdout).toContain("Elsewhere: about 10% of Claude's week");
  expect(stdout).toContain("Shares are estimates");
});

test("a conversation that was copied to another account counts against each for its own replies", async ({
  box,
}) => {
  box.signIn("claude");
  const work = await addAccount(box, "claude", { name: "work" });
  const { oauthAccount } = JSON.parse(readFileSync(join(box.home, ".claude.json"), "utf8"));
  const first = [{ type: "session-owner", ...oauthAccount }, reply("a", 1)];
  saveFile(fileIn(box, "one", work.dir), asLines([...first, reply("b", 20)]));
  saveFile(fileIn(box, "one"), asLines(first));

  expect(await outputs(box, "--by", "account")).toEqual({ "claude:default": 1, "claude:work": 20 });
  expect(await outputs(box, "--account", "claude:work")).toEqual({ "/shop": 20 });
});

test("in a folder that accounts share, Codex's reset times tell who paid", async ({ box }) => {
  const own = box.signIn("codex");
  const work = await addAccount(box, "codex", {
    name: "work",
    weeklyResetsAt: own.state.weeklyResetsAt + DAY,
  });
  const turn = ({ state }, output) => {
    const usage = codexUsage({ input: 0, cacheWrite: 0, cacheRead: 0, output });
    const rate_limits = {
      limit_id: "codex",
      secondary: { resets_at: state.weeklyResetsAt / 1000 },
    };
    return [
      { type: "token_usage_record", payload: { response_id: `r${output}`, usage } },
      {
        type: "event_msg",
        payload: { type: "token_count", info: { total_token_usage: usage }, rate_limits },
      },
    ].map((row) => ({ timestamp: toIso(Date.now()), ...row }));
  };
  saveFile(
    join(own.dir, "sessions/rollout-1.jsonl"),
    asLines([...turn(own, 1), ...turn(work, 20)]),
  );
  symlinkSync(join(own.dir, "sessions"), join(work.dir, "sessions"));

  expect(await outputs(box, "--by", "account")).toEqual({ "codex:default": 1, "codex:work": 20 });
});

test("OpenCode's replies count against the plan of their model, and its folder is left as it was", async ({
  box,
}) => {
  const { dir } = box.signIn("opencode");
  const db = new DatabaseSync(join(dir, "opencode.db"));
  db.exec("PRAGMA journal_mode = WAL; CREATE TABLE message (session_id, time_updated, data)");
  const at = Date.now();
  for (const [session, providerID, output] of [
    ["one", "opencode-go", 1],
    ["fork", "opencode-go", 1],
    ["one", "openai", 20],
  ]) {
    const message = {
      role: "assistant",
      providerID,
      modelID: "m",
      time: { created: at, completed: at },
      tokens: { output },
    };
    // A prepared statement would keep the database open until it is collected.
    db.exec(`INSERT INTO message VALUES ('${session}', ${at}, '${JSON.stringify(message)}')`);
  }
  db.close();
  const before = readdirSync(dir);

  expect(await outputs(box, "--by", "account")).toEqual({ "opencode:go": 1, opencode: 20 });
  expect(readdirSync(dir)).toEqual(before);
});

test("reading can be switched off, and what was kept deleted", async ({ box }) => {
  const file = saveFile(fileIn(box, "one"), asLines([reply("a", 1)]));
  await outputs(box);
  await box.json(["spend", "off"]);
  appendFileSync(file, asLines([reply("b", 20)]));
  expect(await outputs(box)).toEqual({ "/shop": 1 });

  await box.json(["spend", "forget"]);
  expect(await outputs(box)).toEqual({});
  expect(stored(box)).not.toContain("shop");

  await box.json(["spend", "on"]);
  expect(await outputs(box)).toEqual({ "/shop": 21 });
});
