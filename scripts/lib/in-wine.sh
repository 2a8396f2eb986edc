# Runs a Windows program in the new prefix that WINEPREFIX names.

# The server would linger, and with it every Windows process.
trap 'wineserver -k; wineserver -w' EXIT
trap 'exit 130' INT TERM HUP

# Node refuses the Windows 7 that a new prefix claims to be.
wine winecfg -v win10 >"$HOME/output" 2>&1 || { cat "$HOME/output"; exit 1; }

# Node under Wine can write to a file of Linux's, but not to its pipes.
: >"$HOME/output"
wine "$@" >>"$HOME/output" 2>&1 </dev/null &
program=$!
tail -f -n +1 --pid=$program "$HOME/output" &
wait $!
wait $program
