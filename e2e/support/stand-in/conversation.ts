import { randomUUID } from "node:crypto";

export interface Message {
  role?: string;
  content?: string | { text?: string }[];
}

export function lastUserText(messages: Message[]): string {
  const content = messages.findLast(({ role }) => role === "user")?.content ?? "";
  return typeof content === "string" ? content : content.flatMap((b) => b.text ?? []).join("\n");
}

export const newId = (kind: string): string => `${kind}_${randomUUID().replaceAll("-", "")}`;

export const epochSeconds = (ms: number): number => Math.floor(ms / 1000);
