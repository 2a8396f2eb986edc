// One command takes three files on Windows: one for cmd, one for Git Bash and one for PowerShell.
// None of them has `exec`, so a shim's agent runs under `spillway run`.
import { checksumOf } from "#main/system/checksum.ts";
import { EXIT } from "#main/system/exit-codes.ts";
import { quote } from "#main/system/shell-words.ts";

export interface WindowsRecipe {
  command: string;
  /** The first line's comment, which holds the mark of a shim. */
  purpose: string;
  /** When it is gone, the Node on PATH takes its place. */
  node: string;
  script: string;
  /** What the script gets ahead of the user's arguments. */
  args: string[];
  /** Set when the user has moved the data folder, since a scheduled task would not know. */
  dataFolder: string | null;
  /** What is said when the script or every Node is gone. Plain words, with no sign that cmd reads. */
  whenGone: string;
  /** What then starts in its place. */
  fallback: string | null;
}

/** Beside the scripts, with a folder for each command. */
export const SUPPORT_FOLDER = ".spillway";

/**
 * cmd reads this file in the console's code page, so it holds only ASCII. Any other name in a path
 * is read from that of an empty file, which cmd gets whole. `names` gives those, by their folder.
 *
 * cmd also reads on from where it was once the agent ends. The opening lines never change, so that
 * a shim can be rewritten while its agent runs.
 */
export function cmdScript(recipe: WindowsRecipe): { text: string; names: Map<string, string> } {
  const { command, purpose, node, script, args, dataFolder, whenGone, fallback } = recipe;
  const names = new Map<string, string>();
  const spelled = (path: string): string =>
    path.replaceAll(/[^\\/]+/g, (name) => {
      if (/^[ -~]+$/.test(name)) return name.replaceAll("%", "%%");
      names.set(checksumOf(name), name);
      return `%spillway_${checksumOf(name)}%`;
    });

  const words = [script, ...args].map((word) => `"${spelled(word)}"`).join(" ");
  const choice = [
    ...(dataFolder === null
      ? []
      : [`if not defined SPILLWAY_HOME set "SPILLWAY_HOME=${spelled(dataFolder)}"`]),
    `set "spillway_node=${spelled(node)}"`,
    'if not exist "%spillway_node%" for %%n in (node.exe) do set "spillway_node=%%~$PATH:n"',
    'if not exist "%spillway_node%" goto gone',
    `if not exist "${spelled(script)}" goto gone`,
    `set spillway_start="%spillway_node%" ${words}`,
    "exit /b 0",
    ":gone",
    `echo ${whenGone} 1>&2`,
    ...(fallback === null
      ? ["exit /b 1"]
      : [`set spillway_start="${spelled(fallback)}"`, "exit /b 0"]),
  ];
  const lines = [
    `@rem ${purpose}`,
    "@echo off",
    "setlocal DisableDelayedExpansion",
    // Only in a subroutine is %~dp0 right for a command that was typed in quotes.
    "call :choose",
    `if errorlevel 1 exit /b ${EXIT.notFound}`,
    "%spillway_start% %*",
    "exit /b %errorlevel%",
    ":choose",
    ...[...names.keys()].flatMap((key) => [
      `pushd "%~dp0${SUPPORT_FOLDER}\\${command}\\${key}"`,
      `for %%n in (*) do set "spillway_${key}=%%n"`,
      "popd",
    ]),
    ...choice,
    "",
  ];
  return { text: lines.join("\r\n"), names };
}

export function bashScript(recipe: WindowsRecipe): string {
  const { purpose, node, script, args, dataFolder, whenGone, fallback } = recipe;
  const path = (given: string): string => quote(given.replaceAll("\\", "/"));
  const home = dataFolder === null ? "" : `SPILLWAY_HOME=\${SPILLWAY_HOME:-${quote(dataFolder)}} `;
  return `#!/bin/sh
# ${purpose}
for spillway_node in ${path(node)} node; do
  [ -f ${path(script)} ] && command -v "$spillway_node" >/dev/null &&
    ${home}exec "$spillway_node" ${[script, ...args].map(quote).join(" ")} "$@"
done
echo ${quote(whenGone)} >&2
${fallback === null ? `exit ${EXIT.notFound}` : `exec ${path(withoutCmd(fallback))} "$@"`}
`;
}

/** Beside each `.cmd` launcher, a package manager puts one for sh. */
function withoutCmd(program: string): string {
  return program.replace(/\.cmd$/i, "");
}

/**
 * PowerShell reads a script's arguments in its own way: it drops the first `--`, and splits `a,b`
 * and `-a:b`. The command as it was typed tells how a program would have got them.
 */
const WORDS_AS_TYPED = `\
$words = @()
$next = 0
try {
  $typed = $MyInvocation.GetType().GetProperty('ScriptPosition', [Reflection.BindingFlags]'Instance, NonPublic').GetValue($MyInvocation).Text
  $call = [Management.Automation.Language.Parser]::ParseInput($typed, [ref]$null, [ref]$null).EndBlock.Statements[0].PipelineElements[0]
  $hasDashes = $false
  foreach ($element in $call.CommandElements | Select-Object -Skip 1) {
    $kind = $element.GetType().Name
    if ($kind -eq 'VariableExpressionAst' -and $element.Splatted) { break }
    if ($element.Extent.Text -eq '--' -and -not $hasDashes) { $hasDashes = $true; $words += '--' }
    elseif ($kind -eq 'ArrayLiteralAst') { $words += $args[$next++] -join ',' }
    elseif ($kind -eq 'CommandParameterAst' -and $element.Argument -and -not $hasDashes) { $words += $args[$next++] + ($args[$next++] -join ',') }
    else { $words += $args[$next++] }
  }
} catch { $words = @(); $next = 0 }
while ($next -lt $args.Count) { $words += $args[$next++] }`;

/** Without the byte-order mark, Windows PowerShell would read it in a code page. */
export function powerShellScript(recipe: WindowsRecipe): string {
  const { purpose, node, script, args, dataFolder, whenGone, fallback } = recipe;
  const text = powerShellText;
  return `\uFEFF# ${purpose}
${WORDS_AS_TYPED}

$program = ${text(node)}
if (-not (Test-Path -LiteralPath $program)) {
  $program = Get-Command node -CommandType Application -ErrorAction Ignore | Select-Object -First 1
}
if ($program -and (Test-Path -LiteralPath ${text(script)})) {
  $words = @(${[script, ...args].map(text).join(", ")}) + $words
} else {
  [Console]::Error.WriteLine(${text(whenGone)})
  ${fallback === null ? `exit ${EXIT.notFound}` : `$program = ${text(fallback)}`}
}

$homeBefore = $env:SPILLWAY_HOME
try {
  if (-not $homeBefore) { $env:SPILLWAY_HOME = ${text(dataFolder ?? "")} }
  if ($MyInvocation.ExpectingInput) { $input | & $program @words } else { & $program @words }
} finally { $env:SPILLWAY_HOME = $homeBefore }
exit $LASTEXITCODE
`;
}

/** PowerShell takes curly quotes, as in O’Brien, for straight ones. */
export function powerShellText(text: string): string {
  return `'${text.replaceAll(/['\u2018-\u201B]/g, "$&$&")}'`;
}
