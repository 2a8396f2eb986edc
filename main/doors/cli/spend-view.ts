import { formatCount } from "#shared/admission/words.ts";
import type { SpendReading, SpendReport, SpendRow } from "#shared/operations/spend.ts";
import { capitalise, counted } from "#shared/quota/words.ts";
import type { Tokens } from "#shared/spend/tokens.ts";
import {
  describeShare,
  ELSEWHERE_MEANS,
  formatTokens,
  TOKEN_KINDS,
  TOKEN_LABELS,
} from "#shared/spend/words.ts";
import { formatInstant } from "#shared/time.ts";
import { columns } from "./print.ts";
import { paint } from "./say.ts";

export function spendLines({ since, by, rows, moreRows, total, gauges }: SpendReport): string[] {
  const period = `since ${formatInstant(since)}`;
  const elsewhere = gauges
    .filter(({ elsewherePercent }) => elsewherePercent >= 0.5)
    .map(({ name, elsewherePercent }) => describeShare(elsewherePercent, name));
  const notes =
    elsewhere.length > 0 ? [`Elsewhere: ${elsewhere.join(", ")}. ${ELSEWHERE_MEANS}.`] : [];
  if (rows.length === 0) return [`No reply was found on this machine ${period}.`, ...notes];

  const sharesOf = ({ shares }: SpendRow): string =>
    gauges
      .flatMap(({ accountId, name }) =>
        shares
          .filter((share) => share.accountId === accountId)
          .map(({ percent }) => describeShare(percent, name)),
      )
      .join(", ");
  const figures = (cell: (kind: keyof Tokens) => string): string[] =>
    TOKEN_KINDS.map((kind) => cell(kind).padStart(Math.max(6, TOKEN_LABELS[kind].length)));
  const counts = (tokens: Tokens): string[] => figures((kind) => formatTokens(tokens[kind]));
  const hasShares = rows.some(({ shares }) => shares.length > 0);

  return [
    paint("bold", `Tokens ${period}`),
    ...columns([
      [capitalise(by), ...figures((kind) => TOKEN_LABELS[kind]), hasShares ? "Share" : ""].map(
        (title) => paint("dim", title),
      ),
      ...rows.map((row) => [asText(nameOf(row, by)), ...counts(row.tokens), sharesOf(row)]),
      [moreRows > 0 ? `Total, with ${formatCount(moreRows)} more` : "Total", ...counts(total), ""],
    ]),
    "",
    ...notes,
    paint(
      "dim",
      hasShares
        ? "Tokens are exact. Shares are estimates."
        : "Shares of a gauge appear once it has been read: run `spillway usage`.",
    ),
  ];
}

export function readingNotes({ enabled, unread }: SpendReading): string[] {
  const more = unread.count - unread.files.length;
  return [
    ...(enabled ? [] : ["Reading is off, so new replies are missing. Run `spillway spend on`."]),
    ...unread.files.map(({ file, problem }) => asText(`${file}: ${problem}.`)),
    ...(more > 0 ? [`${counted(more, "more file")} could not be read in full.`] : []),
  ];
}

function nameOf({ label, detail }: SpendRow, by: SpendReport["by"]): string {
  return by === "conversation" ? `${detail}  ${label}` : (detail ?? label);
}

/** A folder's name must not steer the terminal. */
function asText(text: string): string {
  return text.replaceAll(/\p{Cc}/gu, "?");
}
