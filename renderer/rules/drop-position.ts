/** The priority, from 1, of a rule dropped before or after another. */
export function positionAfterDrop(
  ids: readonly string[],
  moved: string,
  target: string,
  side: "before" | "after" | "on",
): number {
  const gap = ids.indexOf(target) + (side === "after" ? 1 : 0);
  return ids.slice(0, gap).filter((id) => id !== moved).length + 1;
}
