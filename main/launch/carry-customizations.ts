import { join } from "node:path";
import { groupBy, uniqBy } from "es-toolkit";
import {
  type Ban,
  namesOf,
  type Restriction,
  type Customizations,
} from "#main/providers/customizations.ts";
import {
  CannotFollow,
  type Invocation,
  type Restricted,
  type Rewrite,
  type Worktree,
} from "#main/providers/launch-syntax.ts";
import type { Provider } from "#main/providers/provider.ts";
import { directoryNamedBy } from "#main/quota/accounts/accounts.ts";
import type { Store } from "#main/store/store.ts";
import { type Env, homeOf } from "#main/system/environment.ts";
import { projectFolders } from "#main/system/files.ts";
import { AS_NODE } from "#main/system/processes.ts";
import { quote } from "#main/system/shell-words.ts";
import { listed } from "#shared/quota/words.ts";

/** A CLI with a command line for it. */
interface Command {
  provider: Provider;
  invocation: Invocation;
}

export interface Crossing {
  source: Provider;
  customizations: Customizations;
  /** Null for the temporary override, and empty for a rule that is not saved yet. */
  ruleId: string | null;
  /** The user has agreed to go without the saved restrictions that the target cannot enforce. */
  isAccepted: boolean;
  worktree?: Worktree | undefined;
}

const MAX_NAMED_IN_A_LINE = 3;

export function customizationsOf({ provider, invocation }: Command): Customizations {
  return provider.launch.customizations(invocation, directoryNamedBy(provider, invocation.env));
}

/** Gives the target's command all of the user's set-up that it can take, and names the rest. */
export function carryCustomizations(store: Store, target: Command, crossing: Crossing): Rewrite {
  const { provider } = target;
  const { source, customizations, ruleId, isAccepted, worktree } = crossing;
  const own = customizationsOf(target);
  const restrictions = customizations.restrictions.map((each) =>
    worktree
      ? {
          ...each,
          bans: each.bans.flatMap((ban) => inWorktree(ban, target.invocation.cwd, worktree)),
        }
      : each,
  );
  const { rewrite, lost } = enforce(store, target, restrictions, own);

  const typed = lost.filter(({ file }) => file === null);
  const cannot = `${provider.name} cannot enforce`;
  if (typed.length > 0) throw new CannotFollow(`${cannot} ${restrictionWords(typed, store.env)}`);
  if (lost.length > 0 && !isAccepted) {
    const remedy = ruleId ? ` (to go on without, run \`${acceptCommand(ruleId)}\`)` : "";
    throw new CannotFollow(`${cannot} ${restrictionWords(lost, store.env)}${remedy}`);
  }

  const notes = uniqBy(customizations.notes, ({ text }) => text).filter(
    ({ text }) => !own.notes.some((known) => known.text === text),
  );
  const restricted = { ...target.invocation, ...rewrite };
  const noted = notes.length > 0 ? provider.launch.withNotes?.(restricted, notes) : undefined;
  const extras = provider.launch.borrowsFrom === source.id ? [] : customizations.extras;
  return {
    args: noted?.args ?? restricted.args,
    env: noted?.env ?? restricted.env,
    prepare() {
      rewrite.prepare?.();
      noted?.prepare?.();
    },
    losses: [
      ...(lost.length > MAX_NAMED_IN_A_LINE
        ? [`${lost.length} restrictions that you accepted to leave`]
        : lost.map(({ name }) => name)),
      ...(noted ? (noted.losses ?? []) : namesOf(notes)),
      ...extras.map((extra, index) => (index === 0 ? `${source.name}'s ${extra}` : extra)),
    ],
  };
}

/** The saved restrictions that would keep a plain launch in `cwd` from going to `target`. */
export function unenforceable(
  store: Store,
  source: Provider,
  target: Provider,
  cwd: string,
): Restriction[] {
  const { env } = store;
  const around = { env, cwd, terminal: { stdin: true, stdout: true } };
  try {
    const customizations = customizationsOf({
      provider: source,
      invocation: { ...around, args: [] },
    });
    const command = { provider: target, invocation: { ...around, args: [] } };
    return enforce(store, command, customizations.restrictions, customizationsOf(command)).lost;
  } catch (error) {
    // Each launch says this for itself.
    if (error instanceof CannotFollow) return [];
    throw error;
  }
}

/** "Read(./.env) and Bash(rm:*) in ~/.claude/settings.json" */
export function restrictionWords(restrictions: readonly Restriction[], env: Env): string {
  return Object.entries(groupBy(restrictions, ({ file }) => file ?? ""))
    .map(([file, group]) => {
      const names = listed([...new Set(group.map(({ name }) => name))]);
      return file ? `${names} in ${file.replace(join(homeOf(env), "/"), "~/")}` : names;
    })
    .join("; ");
}

export function acceptCommand(ruleId: string): string {
  return `spillway rules save --id ${quote(ruleId)} '{"action":{"acceptTargetSettings":true}}'`;
}

function enforce(
  { cliFolder }: Store,
  { provider, invocation }: Command,
  restrictions: readonly Restriction[],
  own: Customizations,
): { rewrite: Rewrite & Pick<Invocation, "env">; lost: Restriction[] } {
  const bans = restrictions.flatMap((restriction) => restriction.bans);
  const guard = [
    ...(AS_NODE.ELECTRON_RUN_AS_NODE ? ["env", "ELECTRON_RUN_AS_NODE=1"] : []),
    process.execPath,
    join(cliFolder, "guard.cjs"),
  ];
  const {
    args,
    env = invocation.env,
    prepare,
    unenforced,
  }: Restricted = provider.launch.restrict?.(invocation, bans, guard.map(quote).join(" ")) ?? {
    ...invocation,
    unenforced: bans,
  };

  // Some CLIs read another's files, and so obey them unasked.
  const isObeyed = ({ name, file }: Restriction): boolean =>
    file !== null && own.restrictions.some((known) => known.name === name && known.file === file);
  const lost = restrictions.filter(
    (each) => !isObeyed(each) && each.bans.some((ban) => unenforced.includes(ban)),
  );
  return { rewrite: { args, env, prepare }, lost };
}

/** A path in the project means the same path in the worktree. */
function inWorktree(ban: Ban, cwd: string, { folder }: Worktree): Ban[] {
  const root = join(projectFolders(cwd).at(-1) ?? cwd, "/");
  const there = (path: string): string =>
    path.startsWith(root) ? join(folder, path.slice(root.length)) : path;
  if (ban.kind === "edit-outside") return [{ ...ban, folders: ban.folders.map(there) }];
  return "glob" in ban ? [ban, { ...ban, glob: there(ban.glob) }] : [ban];
}
