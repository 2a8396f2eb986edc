/** A freedesktop.org desktop entry that runs a command. */
export function autostartEntry(command: readonly string[]): string {
  return [
    "[Desktop Entry]",
    "Type=Application",
    "Name=Spillway",
    `Exec=${command.map(quote).join(" ")}`,
    "Terminal=false",
    "",
  ].join("\n");
}

/** The format unescapes twice: once as a string value, then as a quoted argument. */
function quote(word: string): string {
  const argument = word.replaceAll(/["`$\\]/g, "\\$&").replaceAll("%", "%%");
  return `"${argument.replaceAll("\\", "\\\\")}"`;
}
