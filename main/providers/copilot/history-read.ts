import { attempt } from "es-toolkit";
import { z } from "zod";
import { type Entry, type Part, textPart } from "../history/conversation.ts";
import { IMAGE_LEFT_OUT } from "../history/fit.ts";
import type { ReadConversation, Turns } from "../history/history.ts";
import { Stamp } from "../history/origin.ts";
import { entriesIn, type IndexedRow, indexOf, lastTasksIn } from "../history/row-index.ts";
import { firstRow, imageIn, scanRows } from "../history/rows.ts";
import { type Binary, entriesOfRow, Row } from "./history-rows.ts";
import { copilotSessions } from "./sessions.ts";

const StampRow = z.object({ spillway: Stamp });

type Turn = IndexedRow & { isSummary: boolean };

export function read(directory: string, id: string): ReadConversation | null {
  const file = copilotSessions.find(directory, id)?.log;
  if (!file) return null;

  const images = new Map<unknown, Part>();
  const partOf = ({ data, assetId, path }: Binary): Part =>
    data
      ? imageIn(file, data)
      : (images.get(assetId) ?? textPart(path ? `[Attached: ${path}]` : IMAGE_LEFT_OUT));
  const entriesOf = (row: unknown): Entry[] => entriesOfRow(Row.parse(row), partOf);

  const stamp = stampOf(file);
  const turns: Turn[] = [];
  let [skippedRows, sentFrom, gainedFrom] = [0, 0, -1];
  for (const { value, ...span } of scanRows(file)) {
    const row = Row.safeParse(value).data;
    const entries = row && attempt(() => entriesOfRow(row, partOf))[1];
    if (!row || !entries) {
      skippedRows += 1;
      continue;
    }

    // A summary that we wrote is a message to the CLI, and stands for nothing before it.
    const isSummary = row.type === "session.compaction_complete" && entries.length > 0;
    if (isSummary || row.type === "session.context_cleared") sentFrom = turns.length;
    if (entries.length > 0) turns.push({ ...span, ...indexOf(entries), isSummary });
    if (row.type === "session.binary_asset" && typeof row.data.data === "string")
      images.set(row.data.assetId, imageIn(file, row.data.data));
    if (row.id === stamp?.last) gainedFrom = turns.length;
  }

  const turnsOf = (all: Turn[], sent: Turn[]): Turns => ({
    tasks: lastTasksIn(all),
    entries: () => entriesIn(file, sent, entriesOf),
  });
  // A summary among them would tell again what the original has in full.
  const gained = turns.slice(gainedFrom).filter(({ isSummary }) => !isSummary);
  return {
    file,
    skippedRows,
    whole: turnsOf(turns, turns.slice(sentFrom)),
    gained: stamp && gainedFrom >= 0 ? { origin: stamp.origin, ...turnsOf(gained, gained) } : null,
  };
}

export function stampOf(file: string): Stamp | undefined {
  return StampRow.safeParse(firstRow(file)?.value).data?.spillway;
}
