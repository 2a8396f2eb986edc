import { resolve } from "node:path";
import { statOf } from "#main/system/files.ts";
import { type Fault, faultOfStatus, type ToolAccess } from "#shared/admission/answer.ts";
import { OperationError } from "#shared/operations/errors.ts";

const WORD_JOINER = "\u2060";

/**
 * For a CLI that would run a leading "/word" as a command, and attach the file that "@path" names.
 * An invisible character disarms just those; "@someone" stays as it is.
 */
export function asPlainText(prompt: string, cwd: string): string {
  const namesFile = (path: string): boolean =>
    /^["'!~./\\]|^\w:/.test(path) ||
    statOf(resolve(cwd, path.replace(/[/\\:#].*|\W+$/, "") || "\0")) !== undefined;
  return prompt
    .replace(/^\s*(?=[/!])/, `$&${WORD_JOINER}`)
    .replaceAll(/@(?=([^\s@]+))/g, (at, path: string) => (namesFile(path) ? at + WORD_JOINER : at));
}

/** For a CLI that tells of a failure only in words. */
export function faultOfMessage(message: string, otherwise: Fault = "error"): Fault {
  if (/(usage|rate|spend)[ _-]?limit|quota|exhausted|too many requests/i.test(message))
    return "limit";
  const status = /(?:status|code|error:) ?([45]\d\d)\b/i.exec(message)?.[1];
  if (status) return faultOfStatus(Number(status));
  const isSetup =
    /authenticat|(sign|log)(ged|ed)?[ -]?in\b|trust|unknown model|this model|model.*not (found|configured)/i;
  return isSetup.test(message) ? "setup" : otherwise;
}

/** The line of a CLI's complaints that says most, short enough to store. */
export function complaintIn(errorText: string, name: string): string {
  const lines = errorText.split("\n").filter((line) => line.trim());
  const line = lines.find((text) => /error/i.test(text)) ?? lines[0];
  return line?.trim().slice(0, 300) ?? `${name} ended without a result.`;
}

export function cannotHold(why: string, works: readonly ToolAccess[]): OperationError {
  return new OperationError("invalid", `${why}. Use --tools ${works.join(" or ")}.`);
}
