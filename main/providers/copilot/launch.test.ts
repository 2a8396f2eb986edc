import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { NO_EXTRAS } from "../crossing.ts";
import { aMachine } from "../fixtures.ts";
import { shareSetUp } from "../sharing/share.ts";
import { copilotLaunch as launch } from "./launch.ts";
import { COPILOT_SET_UP } from "./set-up.ts";

function on(args, files, env) {
  const machine = aMachine(files);
  return { ...machine, invocation: machine.typed(args, env), directory: machine.directories.from };
}

test.for([
  ["", true],
  ["-p login", true],
  ["--new-flag value -p hi", true],
  ["init", true],
  ["workflow run x", true],
  ["workflow list", false],
  ["--log-level none login", false],
  ["-v", false],
  ["svc deploy --name api", false],
])("`copilot %s` is a launch: %s", ([args, isLaunch]) => {
  const { invocation, directory } = on(args);
  expect(launch.read(invocation, directory) !== null).toBe(isLaunch);
});

test.for([
  [{ GH_TOKEN: "github_pat_x" }, { kind: "token", source: "GH_TOKEN" }],
  [{ GH_TOKEN: "ghp_x" }, null],
  [{ GITHUB_TOKEN: "ghu_x", CODESPACES: "true" }, null],
  [
    { COPILOT_PROVIDER_BASE_URL: "x", GH_TOKEN: "gho_x" },
    { kind: "key", source: "COPILOT_PROVIDER_BASE_URL" },
  ],
])("with %o it signs in by %o", ([env, ownSignIn]) => {
  const { invocation, directory } = on("", {}, env);
  expect(launch.read(invocation, directory).ownSignIn).toEqual(ownSignIn);
});

test("a flag's model wins over a variable's, a project's and the account's", () => {
  const files = { "a/settings.json": '// Mine\n{ "model": "own", "effortLevel": "low", }' };
  const project = { ...files, "project/.github/copilot/settings.json": { model: "project" } };
  const modelOf = (...given) => {
    const { invocation, directory } = on(...given);
    return launch.read(invocation, directory).model;
  };
  const env = { COPILOT_MODEL: "variable" };
  expect([
    modelOf("", files),
    modelOf("", project),
    modelOf("", project, env),
    modelOf("--model a --model=b", project, env),
  ]).toEqual(["own", "project", "variable", "b"]);
});

test("a model with no efforts drops the one that was typed", () => {
  const { invocation } = on("--effort high --allow-tool write -p hi");
  const { args } = launch.withModel(invocation, { model: "m", effort: null, takesNoEffort: true });
  expect(args.join(" ")).toBe("--model m --allow-tool write -p hi");
});

test.for([
  ["-p hi", "read-only"],
  ["-i hi", "ask"],
  ["-p hi --allow-tool=shell(git:*),write", "edit"],
  ["-p hi --allow-all-tools", "edit"],
  ["-p hi --allow-all-tools --allow-all-paths --allow-all-urls", "full"],
  ["--yolo --assisted-approval", "auto"],
  ["--yolo --plan", "read-only"],
  ["--yolo --deny-tool write", "read-only"],
])("`copilot %s` leaves as %s", ([args, permission]) => {
  const { invocation, directory } = on(args);
  expect(launch.toPortable(invocation, directory).permission).toBe(permission);
});

test.for([
  ["--max-ai-credits 30", /limit/],
  ["--available-tools view", /--available-tools/],
  ["--agent mine", /--agent/],
  ["--acp", /--acp/],
  ["-p hi --output-format json", /output format/],
  ["-p hi --attachment a.pdf", /no image/],
])("`copilot %s` cannot leave", ([args, why]) => {
  const { invocation, directory } = on(args);
  expect(() => launch.toPortable(invocation, directory)).toThrow(why);
});

test("a saved default that approves all keeps out an agent that must ask", () => {
  const { invocation } = on("", {
    ".copilot/settings.json": { defaultPermissionMode: "allow-all" },
  });
  const enter = (permission) => () =>
    launch.fromPortable(
      { ...NO_EXTRAS, prompt: null, headless: false, permission },
      "",
      invocation.env,
    );
  expect(enter("ask")).toThrow(/do more unasked/);
  expect(enter("full")).not.toThrow();
});

test("what it was held to is what it hands on", () => {
  const { invocation, directory } = on("");
  const hook = { kind: "hook", command: "guard", projectFolder: "/p" };
  const bans = [
    hook,
    { kind: "command", pattern: "git push *" },
    { kind: "command", pattern: "* --force" },
    { kind: "edit", glob: "/p/a, b" },
    { kind: "read", glob: "/p/.env" },
    { kind: "web" },
  ];
  const { unenforced, ...held } = launch.restrict(invocation, [...bans, { kind: "unknown" }], "g");
  expect(unenforced.map(({ kind }) => kind)).toEqual(["read", "unknown"]);
  const { restrictions } = launch.customizations({ ...invocation, ...held }, directory);
  expect(restrictions.flatMap((each) => each.bans)).toEqual(expect.arrayContaining(bans));

  const unhooked = on("", { ".copilot/settings.json": { disableAllHooks: true } }).invocation;
  expect(launch.restrict(unhooked, [hook], "g").unenforced).toEqual([hook]);
});

const GUARD = { hooks: { preToolUse: [{ bash: "guard" }] } };
const CONVERSATION = {
  "a/session-state/abcdef12-3/events.jsonl": "{}\n",
  "a/session-state/abcdef12-3/workspace.yaml": "name: My work\n",
};

test.for([
  ["", { "a/settings.json": { deniedUrls: ["a.test"] } }, "--deny-url=a.test"],
  ["", { "a/hooks/a.json": GUARD, "b/settings.json": GUARD }, ""],
  ["", { "a/hooks/a.json": GUARD }, /lacks the rules in .*a\.json/],
  ["", { "a/settings.json": { sandbox: { enabled: true } } }, /lacks the rules/],
  ["", { "a/settings.json": "{" }, /not JSON/],
  ["", { "b/settings.json": { defaultPermissionMode: "allow-all" } }, /do more unasked/],
  ["-r abcdef1", CONVERSATION, "--resume=abcdef12-3"],
  [["--resume", "my work"], CONVERSATION, "--resume=abcdef12-3"],
  ["--session-id new", CONVERSATION, "--session-id new"],
  ["--resume", CONVERSATION, /named, or continued/],
])("redirecting `copilot %s` with %j gives %s", ([args, files, expected]) => {
  const { invocation, directories } = on(args, files);
  const redirected = () => launch.redirect(invocation, directories).args.join(" ");
  if (expected instanceof RegExp) expect(redirected).toThrow(expected);
  else expect(redirected()).toBe(expected);
});

test("a second account gets the trusted folders, and neither login gets near the other", () => {
  const state = (login, more) =>
    `// Managed.\n${JSON.stringify({ authTokens: { [login]: `${login}-token` }, ...more })}`;
  const { directories } = aMachine({
    "a/config.json": state("ann", { trustedFolders: ["/p"] }),
    "b/config.json": state("bob", { trustedFolders: ["/q"] }),
  });
  shareSetUp(COPILOT_SET_UP, directories, {});

  const read = (name) => readFileSync(join(directories.to, name), "utf8");
  expect(JSON.parse(read("config.json"))).toEqual({
    authTokens: { bob: "bob-token" },
    trustedFolders: ["/p", "/q"],
  });
  expect(read(".spillway-config.json.mirrored")).not.toContain("token");
});
