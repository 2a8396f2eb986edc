import { attempt } from "es-toolkit";
import { CannotFollow, type Invocation, type Rewrite } from "../launch-syntax.ts";
import { type CodexCommand, overrides, parse, withOverride } from "./arguments.ts";
import { configInForce, restrictingRules, workingFolder } from "./config.ts";
import { conversationsAhead, findRollout, latestConversation, planMove } from "./rollouts.ts";

type Directories = { from: string; to: string };

export function redirect(invocation: Invocation, directories: Directories): Rewrite {
  const command = parse(invocation);
  const { line, action } = command;
  const boundToAccount =
    line.flags.find(({ name }) => ["--profile", "--remote", "--cloud"].includes(name))?.name ??
    Object.keys(overrides(line)).find((key) => key.endsWith("_base_url")) ??
    (action === "agents" || action === "queue" ? action : undefined);
  if (boundToAccount) throw new CannotFollow(`${boundToAccount} ties the launch to this account`);

  const resumed = withConversation(command, invocation, directories);
  return { ...resumed, args: withRestrictions(resumed.args, invocation.cwd, directories) };
}

export function catchUp(invocation: Invocation, { from, to }: Directories): void {
  const { action, operands } = parse(invocation);
  if (action !== "resume" && action !== "fork") return;
  // Copies that have parted already both stay as they are.
  for (const id of [...operands.slice(0, 1), ...conversationsAhead(from, to)])
    attempt(() => planMove(id, from, to)());
}

/** Gives the other account, for this launch, the limits that the user set on this one. */
function withRestrictions(
  args: readonly string[],
  cwd: string,
  { from, to }: Directories,
): readonly string[] {
  const rulesThere = restrictingRules(to).map(({ text }) => text);
  const missing = restrictingRules(from).find(({ text }) => !rulesThere.includes(text));
  if (missing) throw new CannotFollow(`the other account lacks the rules in ${missing.file}`);

  const { line } = parse({ args });
  const [ours, theirs] = [configInForce(line, cwd, from), configInForce(line, cwd, to)];
  if (ours.default_permissions !== theirs.default_permissions) {
    throw new CannotFollow("the two accounts have different permission profiles");
  }
  if (line.has("--yolo", "--approve-for-me")) return args;

  const defaults = {
    sandbox_mode: "read-only",
    approval_policy: "on-request",
    approvals_reviewer: "user",
  };
  for (const key of ["sandbox_mode", "approval_policy", "approvals_reviewer"] as const) {
    const value = ours[key] ?? defaults[key];
    if (JSON.stringify(ours[key]) === JSON.stringify(theirs[key])) continue;
    if (typeof value !== "string") throw new CannotFollow(`this account's ${key} cannot follow`);
    args = withOverride(args, key, value);
  }
  return args;
}

function withConversation(
  command: CodexCommand,
  { args, cwd }: Invocation,
  { from, to }: Directories,
): Rewrite {
  const { line, action, headless, operands } = command;
  if (action !== "resume" && action !== "fork") return { args };

  // An earlier launch may have been redirected too, so the latest conversation can be on either side.
  const id = line.has("--last")
    ? latestConversation([from, to], {
        cwd: line.has("--all") ? null : workingFolder(line, cwd),
        headless,
      })
    : operands[0];
  if (!id || !(findRollout(from, id) ?? findRollout(to, id))) {
    throw new CannotFollow(
      "only a conversation that is resumed by its id, or --last, can go along",
    );
  }

  const named = args.filter((arg) => arg !== "--last");
  if (line.has("--last")) named.splice(named.indexOf(action) + 1, 0, id);
  return { args: named, prepare: planMove(id, from, to) };
}
