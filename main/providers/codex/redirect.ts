import { join } from "node:path";
import { readText } from "#main/system/files.ts";
import { areShared, type Directories } from "../conversation-files.ts";
import { fetchNewTurns, planCopy } from "../copy-conversation.ts";
import { CannotFollow, type Invocation, type Rewrite } from "../launch-syntax.ts";
import { missingSettings } from "../sharing/lacks.ts";
import { overrides, parse, withOverride } from "./arguments.ts";
import { configInForce, restrictingRules, workingFolder } from "./config.ts";
import { idNamed, isId, lastModelOf, latestId, rollouts } from "./rollouts.ts";
import { CODEX_SET_UP, isOff, lacks, serversOf } from "./set-up.ts";

export function redirect(invocation: Invocation, directories: Directories): Rewrite {
  const { line, action } = parse(invocation);
  const boundToAccount =
    line.flags.find(({ name }) => ["--remote", "--cloud"].includes(name))?.name ??
    Object.keys(overrides(line)).find((key) => key.endsWith("_base_url")) ??
    (action === "agents" || action === "queue" ? action : undefined);
  if (boundToAccount) throw new CannotFollow(`${boundToAccount} ties the launch to this account`);

  const profile = line.value("--profile");
  const profileIn = (directory: string): string | undefined =>
    readText(join(directory, `${profile}.config.toml`));
  if (profile !== null && profileIn(directories.from) !== profileIn(directories.to))
    throw new CannotFollow(`the other account lacks this one's --profile ${profile}`);

  const resumed = withConversation(invocation, directories);
  const restricted = withRestrictions(resumed.args, invocation.cwd, directories);
  return {
    ...resumed,
    args: withServersOff(restricted, directories),
    losses: [...missingSettings(CODEX_SET_UP, directories), ...lacks(directories)],
  };
}

export function reopen(
  invocation: Invocation,
  to: string,
  others: readonly string[],
): readonly string[] {
  if (!resumes(invocation)) return invocation.args;

  const id = parse(invocation).operands[0] ?? null;
  for (const from of others) fetchNewTurns(rollouts, { id }, { from, to });
  const isShared = others.some((from) => areShared(rollouts, { from, to }));
  return (isShared ? resumedById(invocation, [to]) : null)?.args ?? invocation.args;
}

function withServersOff(args: readonly string[], { from, to }: Directories): readonly string[] {
  const ours = serversOf(from);
  const typed = overrides(parse({ args }).line);
  return Object.entries(serversOf(to))
    .filter(([name, theirs]) => isOff(ours[name]) && !isOff(theirs))
    .map(([name]) => `mcp_servers.${name}.enabled`)
    .filter((key) => !(key in typed))
    .reduce((sofar, key) => withOverride(sofar, key, "false"), args);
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

function withConversation(invocation: Invocation, directories: Directories): Rewrite {
  if (!resumes(invocation)) return { args: invocation.args };

  // An earlier launch may have been redirected too, so the conversation can be on either side.
  const { from, to } = directories;
  const sides = areShared(rollouts, directories) ? [from] : [from, to];
  const resumed = resumedById(invocation, sides);
  if (!resumed || !sides.some((side) => rollouts.find(side, resumed.id))) {
    throw new CannotFollow(
      "only a conversation that is resumed by its id, its name or --last can go along",
    );
  }
  return { args: resumed.args, prepare: planCopy(rollouts, resumed.id, directories) };
}

/** Codex finds by `--last`, by name and in its picker only what the account itself began. */
function resumedById(
  invocation: Invocation,
  directories: readonly string[],
): { id: string; args: readonly string[] } | null {
  const { args, cwd } = invocation;
  const { line, action, headless, operands } = parse(invocation);
  const afterAction = args.indexOf(action ?? "") + 1;

  if (line.has("--last")) {
    const id = latestId(directories, {
      cwd: line.has("--all") ? null : workingFolder(line, cwd),
      includesHeadless: headless || line.has("--include-non-interactive"),
      backEnd: configInForce(line, cwd, directories[0] ?? "").model_provider ?? "openai",
    });
    if (!id) return null;
    return { id, args: args.toSpliced(afterAction, 0, id).filter((arg) => arg !== "--last") };
  }

  const [wanted] = operands;
  if (wanted === undefined) return null;
  const id = isId(wanted) ? wanted : directories.map((side) => idNamed(side, wanted)).find(Boolean);
  return id ? { id, args: args.with(args.indexOf(wanted, afterAction), id) } : null;
}

/** The terminal goes on with the model of the last turn. `exec resume` takes the saved one. */
export function resumedModel(invocation: Invocation, directory: string): string | null {
  const { action, headless } = parse(invocation);
  const id = action === "resume" && !headless && resumedById(invocation, [directory])?.id;
  return id ? lastModelOf(directory, id) : null;
}

export function resumes(invocation: Invocation): boolean {
  return ["resume", "fork"].includes(parse(invocation).action ?? "");
}
