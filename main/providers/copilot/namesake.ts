import { bytesAt } from "../limit-traces.ts";

/** Go's own tools look no further for a build id. */
const HEAD_BYTES = 32 * 1024;
/** The head of an ELF note, and the text that other formats have in its place. */
const BUILD_IDS = ["\x04\0\0\0Go\0\0", "\xFF Go build ID: "];

/** AWS's `copilot` is written in Go. GitHub's is Node, or a script that starts it. */
export function isGoProgram(program: string): boolean {
  const head = bytesAt("start", program, HEAD_BYTES);
  return BUILD_IDS.some((mark) => head.includes(mark, 0, "latin1"));
}
