import type { Readable } from "node:stream";
import { system } from "#main/system/this-system.ts";
import { OperationError } from "#shared/operations/errors.ts";
import { SECOND } from "#shared/time.ts";

/** What to do with a stdin that is no terminal, so that another CLI treats it as the first would. */
export interface StdinPlan {
  /** "prompt" is for a CLI that reads no stdin, and has its prompt as the last argument. */
  goesTo: "agent" | "prompt" | "nobody";
  hasPrompt: boolean;
  givesUpOnSilence: boolean;
}

/** As long as Claude waits for a first byte before it goes on without stdin. */
export const SILENT_STDIN_WAIT = 3 * SECOND;

/** The arguments, with all that is piped in added to the last. */
export async function withPipedInput(
  args: readonly string[],
  { hasPrompt, givesUpOnSilence }: StdinPlan,
  stdin: Readable,
): Promise<string[]> {
  const prompt = args.at(-1) ?? "";
  const chunks: Buffer[] = [];
  let room = system.maxArgumentBytes - Buffer.byteLength(prompt);

  const speaks = await new Promise<boolean>((resolve) => {
    stdin.once("readable", () => resolve(true)).once("end", () => resolve(false));
    if (givesUpOnSilence) setTimeout(resolve, SILENT_STDIN_WAIT, false).unref();
  });
  for await (const chunk of speaks ? (stdin as AsyncIterable<Buffer>) : []) {
    room -= chunk.length;
    if (room < 0 || chunk.includes(0)) {
      throw new OperationError(
        "invalid",
        `The CLI that a rule chose takes piped input only as text of up to ${system.maxArgumentBytes / 1000} kB. Name a file in the prompt instead.`,
      );
    }
    chunks.push(chunk);
  }

  const text = Buffer.concat(chunks).toString();
  return [...args.slice(0, -1), prompt + (hasPrompt && text ? "\n\n" : "") + text];
}
