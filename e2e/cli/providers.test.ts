import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { BLOCK, rule, useRules, useShims } from "#e2e/support/rules.ts";
import { kimiSignIn, kimiTokens, mainlandKimiSignIn } from "#e2e/support/sign-ins/kimi.ts";
import { writePrivate } from "#e2e/support/sign-ins/sign-in.ts";
import { describe, expect, test } from "#e2e/support/test.ts";
import { sample } from "#main/providers/sample-fixtures.ts";

/** The providers' real addresses, which the stand-in answers as the user's proxy. */
function viaProxy(box) {
  box.trustStandIn();
  return { env: { SPILLWAY_TEST_ORIGIN: undefined } };
}

async function usageOf(box, id, options = {}, flags = []) {
  const { accounts } = await box.json(["usage", ...flags], options);
  return accounts.find((account) => account.id === id);
}
const percents = ({ gauges }) => gauges.map(({ usedPercent }) => usedPercent);
const callsOf = (box, provider, kind) =>
  box.calls().filter((call) => call.provider === provider && call.kind === kind);
const to = (provider) => ({ kind: "adjust-launch", provider });

test("every gauge is read through the user's proxy, each key on its own host, and none is kept", async ({
  box,
}) => {
  const asked = [
    box.signIn("kimi"),
    box.signIn("cursor", { models: { auto: 0.5, api: 100 } }),
    box.signIn("opencode"),
    box.signIn("opencode", { name: "zai", weekly: 96 }),
  ];
  box.signIn("grok", { weekly: 42.7 });
  box.signIn("antigravity", { models: { "claude-gpt": 100 } });

  const { accounts } = await box.json(["usage"], viaProxy(box));
  const shown = accounts
    .slice(2)
    .map(
      ({ id, gauges }) =>
        `${id}: ${gauges.map((gauge) => `${gauge.label} ${gauge.usedPercent}`).join(", ")}`,
    );
  expect(shown).toEqual([
    "grok:default: Week 42.7",
    "kimi:default: Session 10, Week 20",
    "cursor:default: Included usage 30, Auto usage 0.5, API usage 100",
    "antigravity:default: Gemini session 10, Gemini week 20, Claude and GPT week 100",
    "opencode:go: Session 10, Week 20, Month 30",
    "opencode:zai: Session 10, Week 96",
  ]);
  expect(
    asked.map((account) => account.usageRequests().map(({ headers }) => headers.host)),
  ).toEqual([["api.kimi.ai"], ["api2.cursor.sh"], ["opencode.ai"], ["api.z.ai"]]);

  const { providers } = await box.json(["rules", "list"]);
  const signedIn = providers.slice(2).filter(({ accounts: own }) => own.length > 0);
  expect(signedIn.map(({ models }) => models.length)).toEqual([2, 2, 4, 3, 4]);
  const stored = readdirSync(box.spillwayHome)
    .map((name) => join(box.spillwayHome, name))
    .filter((file) => statSync(file).isFile());
  expect(stored.map((file) => readFileSync(file, "latin1")).join()).not.toContain("made-up");
});

test("a provider that is not installed costs nothing, and Cursor's editor is not its CLI", async ({
  box,
}) => {
  mkdirSync(join(box.home, ".config/cursor"), { recursive: true });
  const { accounts } = await box.json(["usage"]);
  expect(accounts.map(({ provider }) => provider)).toEqual(["claude", "codex"]);
  expect([box.calls(), box.standIn.requests]).toEqual([[], []]);
});

test("a plan with no key is not shown beside one that has", async ({ box }) => {
  box.signIn("opencode", { name: "zai" });
  expect((await box.json(["usage"])).accounts.slice(2).map(({ id }) => id)).toEqual([
    "opencode:zai",
  ]);
});

test("a CLI is found where its own installer puts it", async ({ box }) => {
  const grok = box.signIn("grok");
  mkdirSync(join(grok.dir, "bin"));
  renameSync(join(box.clisDir, "grok"), join(grok.dir, "bin/grok"));
  expect((await usageOf(box, grok.id)).status).toBe("ok");
});

describe("our own requests", () => {
  test.for([
    [{ usageStatus: 302, usageHeaders: { location: "/elsewhere" } }, "unreachable", /answered 302/],
    [{ usageStatus: 401 }, "signed-out", /refused/],
    [{ usageStatus: 403 }, "signed-out", /no Go plan/],
    [{ usageStatus: 429, usageHeaders: { "retry-after": "0" } }, "throttled", /less often/],
    [{ usageBody: "<html>" }, "unreadable", /not a reading/],
    [{ usageBody: " ".repeat(2 ** 20 + 1) }, "unreachable", /MAX_SIZE/],
  ])("answer %# is a named failure, after one request", async ([state, kind, message], { box }) => {
    const { id } = box.signIn("opencode", state);
    expect((await usageOf(box, id)).failure).toEqual({
      kind,
      message: expect.stringMatching(message),
    });
    expect(box.standIn.requests).toHaveLength(1);
  });

  test("go nowhere when the test origin is not loopback", async ({ box }) => {
    const { id } = box.signIn("opencode");
    // A host that the stand-in answers for, as the proxy, so that a request would be seen.
    box.trustStandIn();
    const { failure } = await usageOf(box, id, {
      env: { SPILLWAY_TEST_ORIGIN: "https://api.z.ai" },
    });
    expect([failure.message, box.standIn.requests]).toEqual([
      expect.stringContaining("loopback"),
      [],
    ]);
  });
});

describe("second routes", () => {
  test("Grok's billing request, when its CLI gives nothing", async ({ box }) => {
    const grok = box.signIn("grok");
    box.fake("grok", { usage: "garbage" });
    expect(percents(await usageOf(box, grok.id, viaProxy(box)))).toEqual([20]);
    expect(grok.usageRequests()).toMatchObject([{ headers: { host: "cli-chat-proxy.grok.com" } }]);
    expect(grok.usageRequests()[0].query.get("format")).toBe("credits");
  });

  test("a Grok token that stays lapsed keeps the reading, and is not signed out", async ({
    box,
  }) => {
    const grok = box.signIn("grok");
    await usageOf(box, grok.id);
    const file = join(grok.dir, "auth.json");
    writeFileSync(file, readFileSync(file, "utf8").replace("2100-", "2020-"));
    grok.set({ usageStatus: 401 });
    expect(await usageOf(box, grok.id, {}, ["--refresh"])).toMatchObject({
      status: "stale",
      failure: { message: expect.stringContaining("renew") },
    });
  });

  test("Kimi's CLI renews a lapsed token, and the counts that its server drops are still read", async ({
    box,
  }) => {
    const kimi = box.signIn("kimi", {
      usageBody: { usages: { limit_7d: { used_ratio: 0 } }, usage: { limit: "9", used: "9" } },
    });
    writePrivate(join(kimi.dir, kimiSignIn.tokenFile), kimiTokens("default", Date.now() - 1000));
    expect(percents(await usageOf(box, kimi.id))).toEqual([100]);
    expect(callsOf(box, "kimi", "usage")).toHaveLength(1);
  });

  test("Kimi's server alone, when the sign-in belongs to a host that is not Kimi's", async ({
    box,
  }) => {
    const kimi = box.signIn("kimi");
    const file = join(kimi.dir, "config.toml");
    writeFileSync(file, readFileSync(file, "utf8").replace("api.kimi.ai", "api.z.ai"));
    expect(percents(await usageOf(box, kimi.id, viaProxy(box)))).toEqual([10, 20]);
    expect(box.standIn.requests.map(({ headers }) => headers.host).join()).not.toMatch(
      /z\.ai|kimi/,
    );
  });

  test("Kimi on the mainland asks the mainland", async ({ box }) => {
    const kimi = box.signIn(mainlandKimiSignIn);
    await usageOf(box, kimi.id, viaProxy(box));
    expect(kimi.usageRequests()).toMatchObject([{ headers: { host: "api.kimi.com" } }]);
  });

  test("Cursor's summary, for a team plan", async ({ box }) => {
    const cursor = box.signIn("cursor", { usageBody: sample("cursor", "no-plan-usage") });
    const summary = { ...sample("cursor", "summary-enterprise"), billingCycleEnd: null };
    box.standIn.route("GET", "/api/usage-summary", ({ request, send }) =>
      send(
        request.headers.cookie.startsWith("WorkosCursorSessionToken=user_default%3A%3A")
          ? 200
          : 401,
        summary,
      ),
    );
    expect(percents(await usageOf(box, cursor.id))).toEqual([82]);
  });
});

describe("Antigravity's polling", () => {
  test("opens no browser while signed out, and waits for the user", async ({ box }) => {
    const opened = join(box.root, "opened");
    writeFileSync(join(box.clisDir, "xdg-open"), `#!/bin/sh\ntouch ${opened}\n`, { mode: 0o755 });
    const agy = box.signIn("antigravity");
    agy.signOut();

    expect((await usageOf(box, agy.id)).status).toBe("signed-out");
    box.signIn("antigravity");
    await usageOf(box, agy.id);
    expect([callsOf(box, "antigravity", "usage").length, existsSync(opened)]).toEqual([1, false]);
    expect((await usageOf(box, agy.id, {}, ["--refresh"])).status).toBe("ok");
  });

  test("never sends /usage to a version that would take it for a prompt", async ({ box }) => {
    const { id } = box.signIn("antigravity");
    box.fake("antigravity", { version: "1.1.9" });
    expect((await usageOf(box, id)).failure.message).toContain("1.1.11");
    expect(box.calls().map(({ kind }) => kind)).toEqual(["version"]);
  });

  test("asks an agy that has no folder, since its sign-in is in a keyring", async ({ box }) => {
    const report = JSON.stringify(sample("antigravity", "third-group"));
    const script = `#!/bin/sh\n[ "$1" = --version ] && echo 1.5.4 || printf %s '${report}'\n`;
    writeFileSync(join(box.clisDir, "agy"), script, { mode: 0o755 });

    expect((await usageOf(box, "antigravity:default")).failure).toBeNull();
  });

  test("is skipped offline", async ({ box }) => {
    const { id } = box.signIn("antigravity");
    box.standIn.route("HEAD", "/", ({ response }) => void response.destroy());
    expect((await usageOf(box, id, viaProxy(box))).failure.message).toContain("offline");
    expect(callsOf(box, "antigravity", "usage")).toEqual([]);
  });
});

test.for([
  ["cursor", "headless-result", "Done."],
  ["antigravity", "model-answered-instead", "You have about 80% of your quota left."],
])(
  "a batch runs on %s, and its item is no command",
  async ([provider, result, answer], { box }) => {
    box.signIn(provider);
    box.fake(provider, { stdout: JSON.stringify(sample(provider, result)) });
    writeFileSync(join(box.project, "items.csv"), "text\n/logout\n");

    const options = "--job j --prompt {{text}} --out out.jsonl --provider".split(" ");
    expect(await box.spillway(["batch", "run", "items.csv", ...options, provider])).toMatchObject({
      code: 0,
    });
    expect(readFileSync(join(box.project, "out.jsonl"), "utf8")).toContain(answer);
    expect(box.launches().map(({ argv }) => argv.at(-1))).toEqual([
      expect.stringMatching(/\u2060\/logout$/),
    ]);
  },
);

test.for([
  ["grok", "XAI_API_KEY", "dontAsk"],
  ["kimi", "KIMI_MODEL_NAME", "--agent-file"],
  ["cursor", "CURSOR_API_KEY", "ask"],
  ["antigravity", "", "plan"],
  ["opencode", "ANTHROPIC_API_KEY", "spillway-read-only"],
])(
  "a trigger runs on %s, read-only and with no inherited key",
  async ([provider, key, limit], { box }) => {
    box.signIn(provider);
    await box.json(["agents", "save", "Bot", "--provider", provider]);
    await box.json(["triggers", "save", "Nightly", "--agent", "Bot", "--brief", "Tidy up"]);
    await box.json(["triggers", "run", "Nightly"], { env: key ? { [key]: "inherited" } : {} });

    const [{ argv, env }] = box.launches();
    expect(argv).toContain(limit);
    expect(argv.at(-1)).toMatch(/Tidy up$/);
    expect(Object.values(env)).not.toContain("inherited");
  },
);

describe("through the shims", () => {
  test("Claude → Codex → Grok", async ({ box }) => {
    box.signIn("claude", { session: 99 });
    box.signIn("codex", { session: 99 });
    box.signIn("grok");
    await useRules(
      box,
      rule("first", to("codex")),
      rule("second", to("grok"), { provider: "codex" }),
    );
    await useShims(box);

    const { stdout } = await box.run(["claude", "-p", "hello", "--effort", "max"], {
      env: { XAI_API_KEY: "k" },
    });
    expect(stdout).toBe("fake grok as default\n");
    const [{ argv, env }] = box.launches();
    expect(argv.join(" ")).toBe(
      "--effort xhigh --permission-mode dontAsk --deny Bash --deny Edit --single=hello",
    );
    expect(env.XAI_API_KEY).toBeUndefined();
  });

  test("OpenCode is judged by the model in a config file with comments", async ({ box }) => {
    box.signIn("opencode", { weekly: 99 });
    const cheaper = { kind: "adjust-launch", model: "opencode-go/glm-5" };
    await useRules(box, rule("cheaper", cheaper, { provider: "opencode" }));
    await useShims(box);

    const changed = [];
    for (const model of ["opencode-go/kimi-k3", cheaper.model]) {
      writeFileSync(join(box.project, "opencode.jsonc"), `{ /* café */ "model": "${model}", }`);
      changed.push((await box.run(["opencode", "run", "hi"])).stderr.includes("cheaper"));
    }
    expect(changed).toEqual([true, false]);
  });

  async function overflow(box, from, target) {
    box.signIn(from, { weekly: 99 });
    box.signIn(target);
    await useRules(box, rule("over", to(target), { provider: from }));
    await useShims(box);
  }

  test("piped input joins the prompt of a CLI that reads none, or is refused", async ({ box }) => {
    await overflow(box, "claude", "grok");
    await box.run(["claude", "-p", "a ="], { input: "héllo\n" });
    await box.spillway(["run", "--", "claude", "-p"], { input: "alone" });
    await box.run(["claude", "-p", "silent"], { openStdin: true });
    await box.run(["claude", "-p", "closed"], { input: "" });
    const tooLong = await box.run(["claude", "-p", "hi"], { input: "x".repeat(120_000) });

    expect(box.launches().map(({ argv }) => argv.at(-1))).toEqual([
      "--single=a =\n\nhéllo\n",
      "--single=alone",
      "--single=silent",
      "--single=closed",
    ]);
    expect(tooLong).toMatchObject({ code: 2, stderr: expect.stringContaining("120 kB") });
  });

  test("a CLI that would have left stdin alone is not replaced by one that swallows it", async ({
    box,
  }) => {
    await overflow(box, "grok", "claude");
    const { stdout } = await box.shell("grok -p hi; cat", { input: "the next line" });
    expect(stdout).toBe("fake claude as default\nthe next line");
  });

  test("a spent group holds back its own models only", async ({ box }) => {
    box.signIn("antigravity", { models: { "claude-gpt": 100 } });
    box.signIn("cursor", { models: { api: 100 } });
    await useRules(
      box,
      ...["antigravity", "cursor"].map((provider) => rule(provider, BLOCK, { provider })),
    );
    await useShims(box);

    const codes = [];
    for (const command of [
      "agy -p hi",
      "agy --model claude-sonnet-4-6",
      "cursor-agent --model auto",
      "cursor-agent --model gpt-5.5-high",
    ]) {
      codes.push((await box.shell(command)).code);
    }
    expect(codes).toEqual([0, 75, 0, 75]);
  });
});

test("a Cursor team seat is read from all its replies, and an outage does not empty it", async ({
  box,
}) => {
  const spendLimitUsage = { pooledLimit: 9000, pooledUsed: 700 };
  const { id } = box.signIn("cursor", { usageBody: { spendLimitUsage } });
  const billingCycleEnd = new Date(Date.now() + 86_400_000).toISOString();
  let status = 200;
  box.standIn.route("GET", "/api/usage-summary", ({ send }) =>
    send(status, { billingCycleEnd, individualUsage: { plan: { totalPercentUsed: 0 } } }),
  );
  box.standIn.route("GET", "/api/usage", ({ send }) =>
    send(status, { "gpt-4": { numRequests: 450, maxRequestUsage: 500 } }),
  );
  const read = {
    gauges: [{ usedPercent: 90, resetsAt: billingCycleEnd }],
    overage: { text: "$7.00 of $90.00 spent" },
  };
  expect(await usageOf(box, id)).toMatchObject({ ...read, status: "ok" });

  status = 500;
  expect(await usageOf(box, id, {}, ["--refresh"])).toMatchObject({ ...read, status: "stale" });
});
