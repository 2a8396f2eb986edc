import { quote } from "#main/system/shell-words.ts";

/** Holds the name of the function that runs before each prompt. */
export const PROMPT_HOOK = "_spillway_hook";

export interface HookRecipe {
  shimFolder: string;
  /** Holds a ready shim for each command in `awaited`, to copy once its CLI is installed. */
  spareFolder: string;
  awaited: string[];
  /** These have a spare too, to copy along if the name is a link to that CLI. */
  secondNames: string[];
}

/**
 * For sh, bash and zsh. It runs before every prompt, so it uses built-in commands alone, but for
 * `cp` when a CLI has appeared.
 */
export function shHook({ shimFolder, spareFolder, awaited, secondNames }: HookRecipe): string {
  return `# Written by Spillway. It keeps the shims first on PATH, and gives a newly installed CLI its shim.
_spillway_shims=${quote(shimFolder)}
_spillway_spares=${quote(spareFolder)}

_spillway_refresh() {
  _spillway_status=$?
  _spillway_rest=\${PATH:+$PATH:}
  _spillway_path=$_spillway_shims
  while [ -n "$_spillway_rest" ]; do
    _spillway_folder=\${_spillway_rest%%:*}
    _spillway_rest=\${_spillway_rest#*:}
    [ "$_spillway_folder" = "$_spillway_shims" ] && continue
    _spillway_path=$_spillway_path:$_spillway_folder
    # Under WSL a look into a Windows drive is slow.
    case $_spillway_folder in /mnt/?/*) continue ;; /*) ;; *) continue ;; esac
    for _spillway_name in ${awaited.join(" ")}; do
      if [ -f "$_spillway_folder/$_spillway_name" ] && [ ! -e "$_spillway_shims/$_spillway_name" ] &&
        [ -f "$_spillway_spares/$_spillway_name" ]; then
        command -p cp "$_spillway_spares/$_spillway_name" "$_spillway_shims/" 2>/dev/null || :
        for _spillway_second in ${secondNames.join(" ")}; do
          [ "$_spillway_folder/$_spillway_second" -ef "$_spillway_folder/$_spillway_name" ] &&
            [ ! -e "$_spillway_shims/$_spillway_second" ] &&
            command -p cp "$_spillway_spares/$_spillway_second" "$_spillway_shims/" 2>/dev/null || :
        done
        hash -r 2>/dev/null || :
      fi
    done
  done
  [ "$PATH" = "$_spillway_path" ] || export PATH="$_spillway_path"
  return $_spillway_status
}
_spillway_refresh || :

${PROMPT_HOOK}=_spillway_refresh
if [ -n "\${ZSH_VERSION-}" ]; then
  # zsh keeps the last status by itself. Running before each command too outlasts other prompt hooks.
  _spillway_zsh() { _spillway_refresh || :; }
  ${PROMPT_HOOK}=_spillway_zsh
  autoload -Uz add-zsh-hook
  add-zsh-hook precmd _spillway_zsh
  add-zsh-hook preexec _spillway_zsh
elif [ -n "\${BASH_VERSION-}" ]; then
  # By a variable, which is empty in a shell that inherits PROMPT_COMMAND without our function.
  case \${PROMPT_COMMAND-} in
    *${PROMPT_HOOK}*) ;;
    *) PROMPT_COMMAND="\${PROMPT_COMMAND:+$PROMPT_COMMAND
}"'\${${PROMPT_HOOK}-}' ;;
  esac
fi
`;
}

export function fishHook({ shimFolder, spareFolder, awaited, secondNames }: HookRecipe): string {
  return `# Written by Spillway. It keeps the shims first on PATH, and gives a newly installed CLI its shim.
function ${PROMPT_HOOK} --on-variable PATH --on-event fish_prompt
    set -l shims ${quote(shimFolder)}
    set -l spares ${quote(spareFolder)}
    for name in ${awaited.join(" ")}
        if not test -e $shims/$name; and test -f $spares/$name; and command -q $name
            set -l program (builtin realpath (command -s $name))
            command cp $spares/$name $shims/ 2>/dev/null
            for second in ${secondNames.join(" ")}
                if not test -e $shims/$second; and command -q $second
                    and test (builtin realpath (command -s $second)) = $program
                    command cp $spares/$second $shims/ 2>/dev/null
                end
            end
        end
    end
    test "$PATH[1]" = $shims; and return
    set -l others
    for folder in $PATH
        test $folder = $shims; or set -a others $folder
    end
    set -gx PATH $shims $others
end
${PROMPT_HOOK}
`;
}
