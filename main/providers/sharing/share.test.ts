import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { CLAUDE_SET_UP } from "../claude/set-up.ts";
import { CODEX_SET_UP } from "../codex/set-up.ts";
import { filesUnder } from "../copy-conversation.ts";
import { aMachine } from "../fixtures.ts";
import { GROK_SET_UP } from "../grok/set-up.ts";
import { KIMI_SET_UP } from "../kimi/set-up.ts";
import { lacksOf } from "./lacks.ts";
import { gatherLateWrites } from "./share-records.ts";
import { shareSetUp } from "./share.ts";

const ID = "11111111-2222-4333-8444-555555555555";
const LOG = `projects/p/${ID}.jsonl`;

/** The default account is in `a`, and the one that we made in `b`. */
function twoAccounts(setUp, files) {
  const { root, write, directories } = aMachine({ "a/.keep": "", "b/.keep": "", ...files });
  const read = (path) => fs.readFileSync(join(root, path), "utf8");
  return {
    write,
    read,
    directories,
    at: (path) => join(root, path),
    json: (path) => JSON.parse(read(path)),
    share: () => shareSetUp(setUp, directories, { HOME: root }),
    textsOn: (side) =>
      setUp.conversations
        .list(join(root, side))
        .map(({ id, log }) => fs.readFileSync(log, "utf8").replaceAll(id, "ID"))
        .toSorted(),
  };
}

/** Replaces a function of `node:fs` for the code under test too. */
function replace(name, implementation) {
  const spy = vi.spyOn(fs, name).mockImplementation(implementation);
  const restore = () => (spy.mockRestore(), syncBuiltinESMExports());
  syncBuiltinESMExports();
  onTestFinished(restore);
  return restore;
}

describe("Claude's state file", () => {
  const SERVER = { command: "x", env: { TOKEN: "secret" } };
  const OWN = {
    hasCompletedOnboarding: true,
    theme: "light",
    userID: "a",
    oauthAccount: { emailAddress: "a@example.com" },
    primaryApiKey: "key-of-a",
    mcpServers: { user: SERVER },
    projects: {
      "/work": { hasTrustDialogAccepted: true, disabledMcpServers: ["user"], lastCost: 1 },
      "/untrusted": { hasTrustDialogAccepted: false, mcpServers: {} },
    },
  };
  const SPARE = { userID: "b", oauthAccount: { emailAddress: "b@example.com" } };
  const withStates = (spare = SPARE) =>
    twoAccounts(CLAUDE_SET_UP, { "a/.claude.json": OWN, "b/.claude.json": spare });

  test("gets the user's answers and servers, and nothing of the other identity", () => {
    const { share, json, at } = withStates({
      ...SPARE,
      projects: { "/work": { hasTrustDialogAccepted: false } },
    });
    share();
    expect(json("b/.claude.json")).toEqual({
      ...SPARE,
      env: { CLAUDE_CODE_REMOTE_MEMORY_DIR: at("a") },
      hasCompletedOnboarding: true,
      theme: "light",
      mcpServers: { user: SERVER },
      projects: { "/work": { hasTrustDialogAccepted: true, disabledMcpServers: ["user"] } },
    });
    expect(json("a/.claude.json")).toEqual(OWN);
    const holdingSecret = filesUnder(at("b")).filter((file) =>
      fs.readFileSync(file, "utf8").includes("secret"),
    );
    expect(holdingSecret.map((file) => fs.statSync(file).mode & 0o777)).toEqual([0o600, 0o600]);
  });

  test("follows changes and removals, and keeps what was chosen on the further account", () => {
    const { share, json, write } = withStates();
    share();
    const own = { command: "mine" };
    write("b/.claude.json", {
      ...json("b/.claude.json"),
      theme: "dark",
      mcpServers: { user: SERVER, own, both: own },
    });
    write("a/.claude.json", { ...OWN, mcpServers: { both: SERVER, next: SERVER }, projects: {} });
    share();
    expect(json("b/.claude.json")).toEqual({
      ...SPARE,
      hasCompletedOnboarding: true,
      env: expect.anything(),
      theme: "dark",
      mcpServers: { own, both: own, next: SERVER },
      projects: { "/work": { disabledMcpServers: [] } },
    });
  });

  test("is filled again after the CLI has started it afresh", () => {
    const { share, json, write } = withStates();
    share();
    write("b/.claude.json", { ...SPARE, hasCompletedOnboarding: false });
    share();
    expect(json("b/.claude.json")).toMatchObject({
      hasCompletedOnboarding: true,
      mcpServers: { user: SERVER },
    });
  });

  test.each(["a", "b"].flatMap((side) => ['{"mcpSer', "", "[]", "null"].map((t) => [side, t])))(
    "on %s as `%s` changes neither, and is taken up once it is whole",
    (side, text) => {
      const { share, read, write, json } = withStates();
      share();
      const whole = read(`${side}/.claude.json`);
      write("a/.claude.json", { ...OWN, theme: "dark" });
      write(`${side}/.claude.json`, text);
      const before = ["a", "b"].map((each) => read(`${each}/.claude.json`));
      share();
      expect(["a", "b"].map((each) => read(`${each}/.claude.json`))).toEqual(before);

      write(`${side}/.claude.json`, side === "a" ? { ...OWN, theme: "dark" } : whole);
      share();
      expect(json("b/.claude.json").theme).toBe("dark");
    },
  );

  test("is left alone while the CLI holds its lock, and not for one that was abandoned", () => {
    const { share, json, at } = withStates();
    fs.mkdirSync(at("b/.claude.json.lock"));
    fs.utimesSync(at("b/.claude.json.lock"), new Date(), new Date(Date.now() + 5000));
    share();
    expect(json("b/.claude.json")).toEqual(SPARE);
    fs.utimesSync(at("b/.claude.json.lock"), 1, 1);
    share();
    expect(json("b/.claude.json").theme).toBe("light");
  });

  test("is not read while nothing has changed", () => {
    const { share } = withStates();
    share();
    const read = [];
    const { readFileSync } = fs;
    replace("readFileSync", (file, ...rest) => (read.push(file), readFileSync(file, ...rest)));
    share();
    expect(read).toEqual([expect.stringMatching(/\.mirrored$/)]);
  });
});

test("settings that the CLI made for itself first gain the user's, and keep their own", () => {
  const { share, json, read, directories } = twoAccounts(CLAUDE_SET_UP, {
    "a/settings.json": { cleanupPeriodDays: 999, permissions: { deny: ["A"] } },
    "b/settings.json": { model: "opus", permissions: { deny: ["B"] } },
    "a/skills/one/SKILL.md": "one",
    "b/skills/two/SKILL.md": "two",
  });
  expect(lacksOf(CLAUDE_SET_UP, directories)).toEqual([
    "your settings",
    "your skills",
    "your memory",
    "your history",
  ]);
  share();
  expect(json("b/settings.json")).toEqual({
    cleanupPeriodDays: 999,
    model: "opus",
    permissions: { deny: ["A", "B"] },
  });
  expect([read("b/skills/one/SKILL.md"), read("b/skills/two/SKILL.md")]).toEqual(["one", "two"]);
  expect(lacksOf(CLAUDE_SET_UP, directories)).toEqual([]);
});

test("Kimi's rules follow, and its region and keys do not", () => {
  const { share, read } = twoAccounts(KIMI_SET_UP, {
    "a/config.toml": '[providers.p]\napi_key = "key-of-a"\n[[permission.rules]]\npattern = "Bash"',
    "b/config.toml": '[providers.p]\nbase_url = "region-of-b"',
  });
  share();
  expect(read("b/config.toml")).toMatch(/region-of-b[^]*permission.rules[^]*Bash/);
  expect(read("b/config.toml")).not.toContain("key-of-a");
});

describe.each([
  ["Claude", CLAUDE_SET_UP, LOG],
  ["Codex", CODEX_SET_UP, `sessions/2026/12/31/rollout-x-${ID}.jsonl`],
  ["Grok", GROK_SET_UP, `sessions/p/${ID}/updates.jsonl`],
  ["Kimi", KIMI_SET_UP, `sessions/p/${ID}/agents/main/wire.jsonl`],
])("a conversation that %s kept on the further account", (_, setUp, log) => {
  test.each([
    { is: "only there", own: null, spare: "1", ends: ["ID 1"] },
    { is: "equal", own: "1", spare: "1", ends: ["ID 1"] },
    { is: "ahead", own: "1", spare: "12", ends: ["ID 12"] },
    { is: "behind", own: "12", spare: "1", ends: ["ID 12"] },
    { is: "parted", own: "12", spare: "13", ends: ["ID 12", "ID 13"] },
  ])("and is $is", ({ own, spare, ends }) => {
    const { share, textsOn, directories } = twoAccounts(setUp, {
      ...(own && { [`a/${log}`]: `${ID} ${own}` }),
      [`b/${log}`]: `${ID} ${spare}`,
    });
    share();
    expect([textsOn("a"), textsOn("b")]).toEqual([ends, ends]);
    expect(lacksOf(setUp, directories)).toEqual([]);
  });
});

describe("a merge", () => {
  const OTHER = `projects/p/${ID.replaceAll("1", "9")}.jsonl`;
  const RELEASED = {
    [`a/${LOG}`]: "12",
    [`b/${LOG}`]: "13",
    [`b/${OTHER}`]: "spare",
    "a/history.jsonl": "both\nown\n",
    "b/history.jsonl": "both\nspare\n",
    "a/projects/p/memory/MEMORY.md": "own",
    "b/projects/p/memory/MEMORY.md": "spare",
  };

  test("that stops at any step is finished by the next, with nothing lost or doubled", () => {
    for (let steps = 0, hasStopped = true; hasStopped; steps++) {
      const { share, textsOn, read } = twoAccounts(CLAUDE_SET_UP, RELEASED);
      let left = steps;
      const restores = ["renameSync", "symlinkSync", "appendFileSync", "rmSync"].map((name) => {
        const original = fs[name];
        return replace(name, (...args) => {
          if (left-- <= 0) throw new Error("Stopped");
          return original(...args);
        });
      });
      share();
      hasStopped = left < 0;
      for (const restore of restores) restore();

      share();
      expect(textsOn("b")).toEqual(["12", "13", "spare"]);
      expect(read("b/history.jsonl")).toBe("both\nown\nspare\n");
      expect(["MEMORY", "MEMORY.b"].map((name) => read(`b/projects/p/memory/${name}.md`))).toEqual([
        "own",
        "spare",
      ]);
    }
  });

  test.each([
    ["one disk", false],
    ["two disks", true],
  ])("on %s keeps what a running agent writes to its open file", (_, isApart) => {
    const { share, at, read, directories } = twoAccounts(CLAUDE_SET_UP, RELEASED);
    if (isApart)
      replace("linkSync", () => {
        throw new Error("EXDEV");
      });
    const open = fs.openSync(at(`b/${OTHER}`), "a");
    share();
    fs.writeSync(open, " goes on");
    fs.futimesSync(open, new Date(), new Date(Date.now() + 1000));
    fs.closeSync(open);
    if (isApart) gatherLateWrites(CLAUDE_SET_UP, directories);
    expect(read(`a/${OTHER}`)).toBe("spare goes on");
  });

  test("waits for an agent that has a parted conversation open", () => {
    const { share, textsOn, at } = twoAccounts(CLAUDE_SET_UP, {
      ...RELEASED,
      "b/sessions/1.json": { pid: process.pid, sessionId: ID },
    });
    share();
    expect([textsOn("a"), textsOn("b")]).toEqual([["12"], ["13", "spare"]]);
    fs.rmSync(at("b/sessions/1.json"));
    share();
    expect(textsOn("a")).toEqual(["12", "13", "spare"]);
  });

  test("brings back nothing that the user has deleted since", () => {
    const { share, textsOn, at, directories } = twoAccounts(CLAUDE_SET_UP, RELEASED);
    for (const file of filesUnder(at("b"))) fs.utimesSync(file, 1, 1);
    share();
    fs.rmSync(at("a/projects/p"), { recursive: true });
    gatherLateWrites(CLAUDE_SET_UP, directories);
    expect(textsOn("a")).toEqual([]);
  });

  test("leaves a folder alone to which the default account's own is a link", () => {
    const { share, textsOn, at } = twoAccounts(CLAUDE_SET_UP, { [`b/${LOG}`]: "1" });
    fs.symlinkSync(at("b/projects"), at("a/projects"));
    share();
    expect([textsOn("a"), textsOn("b")]).toEqual([["1"], ["1"]]);
  });
});

describe("where links are refused", () => {
  function withoutLinks(files) {
    const accounts = twoAccounts(CLAUDE_SET_UP, files);
    replace("symlinkSync", () => {
      throw new Error("EPERM");
    });
    accounts.share();
    return accounts;
  }

  test("copies follow the user's changes, additions and deletions", () => {
    const { write, read, at, share, directories } = withoutLinks({
      "a/CLAUDE.md": "one",
      "a/skills/x/SKILL.md": "x",
      "a/commands/old.md": "old",
    });
    expect(read("b/CLAUDE.md")).toBe("one");

    write("a/CLAUDE.md", "and two");
    write("a/skills/x/more/notes.md", "more");
    fs.rmSync(at("a/commands"), { recursive: true });
    share();
    expect([read("b/CLAUDE.md"), read("b/skills/x/more/notes.md")]).toEqual(["and two", "more"]);
    expect(fs.existsSync(at("b/commands"))).toBe(false);
    expect(lacksOf(CLAUDE_SET_UP, directories)).toEqual(["your memory", "your history"]);
  });

  test("a copy that was changed on the further account is kept, and the lack is told", () => {
    const { write, read, at, share, directories } = withoutLinks({ "a/CLAUDE.md": "one" });
    write("b/CLAUDE.md", "my own");
    write("a/CLAUDE.md", "and two");
    share();
    expect(lacksOf(CLAUDE_SET_UP, directories)).toContain("your CLAUDE.md");

    fs.rmSync(at("a/CLAUDE.md"));
    share();
    expect(read("b/CLAUDE.md")).toBe("my own");
  });
});
