/** What a helper or a server said. It may hold anything, so never show or store it as it is. */
export interface RawReply {
  /** Such as "stdout" or "HTTP 200". */
  from: string;
  text: string;
  /** The helper's. */
  program?: string;
}

export type ReplyListener = (reply: RawReply) => void;

export const MAX_REPLY_BYTES = 1024 * 1024;
