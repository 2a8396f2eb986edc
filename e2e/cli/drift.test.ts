import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "#e2e/support/test.ts";
import { PROVIDERS } from "#main/providers/providers.ts";
import manifest from "../../package.json" with { type: "json" };

async function reportOf(box, ...args) {
  const { file } = await box.json(["bug-report", ...args]);
  return JSON.parse(readFileSync(file, "utf8"));
}

test("doctor notes a newer, an older and an imitated CLI, updates none, and still passes", async ({
  box,
}) => {
  for (const provider of ["claude", "codex", "cursor", "grok"]) box.signIn(provider);
  box.fake("claude", { version: "99.0.0 (Claude Code)" });
  box.fake("codex", { version: "codex-cli 0.1.0" });

  const { code, stdout } = await box.spillway(["doctor"]);

  expect(code).toBe(0);
  expect(stdout).toMatch(/note +Claude +Version 99\.0\.0 is newer than/);
  expect(stdout).toMatch(/note +Codex +Version 0\.1\.0 is older than/);
  expect(stdout).toMatch(/note +Cursor +.*never with the real one/);
  expect(stdout).toMatch(/ok +Grok +.*, version \d/);
  const asked = box.calls().filter(({ kind }) => kind === "version");
  expect(asked.find(({ provider }) => provider === "claude").env.DISABLE_AUTOUPDATER).toBe("1");
  expect(box.launches()).toEqual([]);
});

test("doctor does not start a CLI that has never run, which would set itself up", async ({
  box,
}) => {
  await box.spillway(["doctor"]);

  expect(box.calls()).toEqual([]);
});

test("every provider's odd reply is saved with its shape, and without who it is about", async ({
  box,
}) => {
  for (const { id } of PROVIDERS) box.signIn(id, { usageBody: { owner: "ada", fair_share: 61.5 } });

  const report = await reportOf(box);

  expect(report).toMatchObject({ spillway: manifest.version, system: expect.stringMatching(/\d/) });
  for (const { id } of PROVIDERS) {
    expect(report.accounts.find(({ provider }) => provider === id)).toMatchObject({
      cliVersion: expect.stringMatching(/^\d+\.\d+\.\d+$/),
      scans: [
        {
          replies: expect.arrayContaining([
            { from: expect.any(String), parts: expect.arrayContaining([expect.any(Object)]) },
          ]),
        },
      ],
    });
  }
  expect(JSON.stringify(report)).toContain('{"owner":"<text of 3>","fair_share":61.5}');
  expect(JSON.stringify(report)).not.toMatch(/\bada\b|@|made-up|:default|\/home/);
});

test("usage and doctor say how to save a reply, which is kept though a later one is read", async ({
  box,
}) => {
  const go = box.signIn("opencode", { usageBody: "<h1>Unknown account ada</h1>" });
  for (const command of ["usage", "doctor"])
    expect((await box.spillway([command])).stdout).toContain(`spillway bug-report ${go.id}`);

  go.set({ usageBody: undefined });
  expect((await box.spillway(["usage", "--refresh"])).stdout).not.toContain("bug-report");

  expect((await reportOf(box, go.id)).accounts).toMatchObject([
    {
      failure: null,
      scans: [
        { outcome: "read" },
        {
          outcome: "unreadable",
          replies: [{ from: "HTTP 200", parts: ["<h1>Unknown account …</h1>"] }],
        },
      ],
    },
  ]);
});

test.for([
  { args: ["nobody:here"], words: 'No account has the id "nobody:here"' },
  { args: ["--out", "missing/report.json"], words: "There is no folder" },
  { args: ["--out", "."], words: "is not a file" },
])("bug-report $args is refused", async ({ args, words }, { box }) => {
  expect(await box.spillway(["bug-report", ...args])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(words),
  });
  expect(existsSync(join(box.project, "spillway-bug-report.json"))).toBe(false);
});

test("a reply that was only partly understood shows its gauges, and can be saved too", async ({
  box,
}) => {
  const usage = {
    rolling: { percent: 12, resetsAt: "2099-01-01T00:00:00Z" },
    weekly: { percent: [40] },
  };
  const { id } = box.signIn("opencode", { usageBody: { usage } });

  expect((await box.spillway(["usage"])).stdout).toMatch(
    /12% used[^]*only part[^]*bug-report opencode:go/,
  );
  expect((await reportOf(box, id)).accounts[0].scans).toMatchObject([
    { outcome: "partly-read", replies: [{ parts: [{ usage }] }] },
  ]);
});
