/** A conversation in no CLI's words, as it is read, oldest first: all that can cross to another. */
export type Entry = Message | Summary | Plan | ToolCall | ToolResult;

/** The same as it is written. A call and its result are one step, so nothing can part them. */
export type Step = Message | Summary | ToolUse;

interface Message {
  kind: "user" | "assistant";
  parts: Part[];
}

/** Stands for the turns that the CLI compacted. */
export interface Summary {
  kind: "summary";
  text: string;
}

/** The to-do list. A later one replaces it. */
interface Plan {
  kind: "plan";
  tasks: Task[];
}

export interface Task {
  text: string;
  status: string;
}

export interface ToolCall {
  kind: "call";
  id: string;
  name: string;
  input: Record<string, unknown>;
}

interface ToolResult {
  kind: "result";
  callId: string;
  parts: Part[];
  isError: boolean;
}

export interface ToolUse extends Pick<ToolCall, "name" | "input"> {
  kind: "tool";
  parts: Part[];
  isError: boolean;
}

export type Part = Text | Image;

export interface Text {
  kind: "text";
  text: string;
}

interface Image {
  kind: "image";
  mediaType: string;
  /** About the length of its base64, which stays on the disk until it is asked for. */
  bytes: number;
  base64: () => string;
}

export function textPart(text: string): Text {
  return { kind: "text", text };
}

export function textOf(parts: readonly Part[]): string {
  return parts.flatMap((part) => (part.kind === "text" ? part.text : [])).join("\n");
}

/** For what a CLI gives its model in the user's name, though a command or a file said it. */
export function asToolOutput(name: string, input: ToolCall["input"], parts: Part[]): Entry[] {
  return [
    { kind: "call", id: name, name, input },
    { kind: "result", callId: name, parts, isError: false },
  ];
}
