import { dirname, join } from "node:path";
import { EXIT } from "#main/system/exit-codes.ts";
import { SHIM_MARK } from "#main/system/find-program.ts";
import { quote } from "#main/system/shell-words.ts";

export interface ShimRecipe {
  command: string;
  /** Node, or Electron standing in for it. The quickest comes first. */
  runtimes: string[];
  cliFolder: string;
  /** Set when the user has moved the data folder, since cron would not know. */
  dataFolder: string | null;
  /** Where the real CLI was when the shim was written. */
  program: string | null;
}

/** An sh pattern for the origins with no person at hand, in any letter case. */
const UNATTENDED = ["scheduled", "webhook"]
  .map((origin) => `*${origin.replaceAll(/./g, (letter) => `[${letter}${letter.toUpperCase()}]`)}*`)
  .join("|");

/**
 * Asks the gate for a few lines of sh, and runs them. They end in `exec`, so the agent takes over
 * this very process, with its terminal, signals and exit code. What follows them runs only when
 * Spillway has gone or has crashed. After a crash, only a person's launch goes on.
 */
export function shShim({ command, runtimes, cliFolder, dataFolder, program }: ShimRecipe): string {
  const script = quote(join(cliFolder, "shim.cjs"));
  const home = dataFolder === null ? "" : `SPILLWAY_HOME=\${SPILLWAY_HOME:-${quote(dataFolder)}} `;
  return `#!/bin/sh
# ${SHIM_MARK}: passes \`${command}\` through your quota rules. \`spillway shims uninstall\` removes it.
spillway_tty=-
[ -t 0 ] && spillway_tty=\${spillway_tty}i
[ -t 1 ] && spillway_tty=\${spillway_tty}o
for spillway_node in ${[...runtimes, "node"].map(quote).join(" ")}; do
  [ -f ${script} ] && command -v "$spillway_node" >/dev/null || continue
  spillway_plan=$(${home}ELECTRON_RUN_AS_NODE=1 NODE_OPTIONS= "$spillway_node" ${script} ${command} "$0" $$ $spillway_tty "$@" </dev/null) &&
    eval "$spillway_plan"
  break
done

[ -f ${script} ] && case $SPILLWAY_ORIGIN in ${UNATTENDED})
  echo "spillway: the quota rules could not be checked, so this unattended launch of ${command} did not start. Run \\\`spillway doctor\\\`." >&2
  exit ${EXIT.failed} ;;
esac
[ -n "$SPILLWAY_TRIED" ] || echo "Spillway warning: it is gone or broken, so ${command} starts without quota rules. Run \\\`spillway shims install\\\`, or delete $0." >&2
${findReal(command, program)}
SPILLWAY_TRIED=$SPILLWAY_TRIED:$spillway_real: PATH=$spillway_path exec "$spillway_real" "$@"
`;
}

export interface SecondNameRecipe {
  name: string;
  /** The commands that it may be a link to. */
  commands: string[];
  shimFolder: string;
  program: string | null;
}

/**
 * Each installer takes the name from the one before, so every launch asks who has it now. Being the
 * same file is not enough: Volta and mise link all their commands to one program.
 */
export function secondNameShim({ name, commands, shimFolder, program }: SecondNameRecipe): string {
  return `#!/bin/sh
# ${SHIM_MARK}: passes \`${name}\` through your quota rules, if it is ${commands.join(" or ")}.
${findReal(name, program)}
spillway_file=$(command -p readlink -f "$spillway_real")
for spillway_command in ${commands.join(" ")}; do
  case \${spillway_file##*/} in "$spillway_command"*) ;; *) continue ;; esac
  spillway_shim=${quote(shimFolder)}/$spillway_command
  for spillway_folder in $spillway_path; do
    [ "$spillway_real" -ef "$spillway_folder/$spillway_command" ] && [ -x "$spillway_shim" ] &&
      exec "$spillway_shim" "$@"
  done
done
SPILLWAY_TRIED=$SPILLWAY_TRIED:$spillway_real: exec "$spillway_real" "$@"
`;
}

/** Sets `spillway_real` to the first program that is no shim of ours and has not sent us back. */
function findReal(command: string, program: string | null): string {
  return `spillway_path=$PATH${program === null ? "" : `:${quote(dirname(program))}`}
spillway_real=
set -f
IFS=:
for spillway_folder in $spillway_path; do
  spillway_next=$spillway_folder/${command}
  case $spillway_next in /*) ;; *) continue ;; esac
  [ -f "$spillway_next" ] && [ -x "$spillway_next" ] || continue
  command -p head -c 128 "$spillway_next" | command -p grep -q ${SHIM_MARK} && continue
  spillway_real=$spillway_next
  case $SPILLWAY_TRIED in *":$spillway_next:"*) ;; *) break ;; esac
done
[ -n "$spillway_real" ] || { echo "${command}: not found. Add its folder to PATH." >&2; exit 127; }`;
}
