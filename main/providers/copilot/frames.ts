const HEAD = /Content-Length: (\d+)\r\n(?:[^\r\n]+\r\n)*\r\n/i;

/** A message as the CLI's server takes and sends it: its length, and no line end after it. */
export function frameOf(message: object): string {
  const text = JSON.stringify(message);
  return `Content-Length: ${Buffer.byteLength(text)}\r\n\r\n${text}`;
}

/** Takes a stream piece by piece, and gives the messages that each completes, past any noise. */
export function frameReader(): (piece: Buffer) => string[] {
  let rest = Buffer.alloc(0);
  return (piece) => {
    const messages: string[] = [];
    rest = Buffer.concat([rest, piece]);
    for (let head; (head = HEAD.exec(rest.toString("latin1")));) {
      const start = head.index + head[0].length;
      const end = start + Number(head[1]);
      if (end > rest.length) break;
      messages.push(rest.toString("utf8", start, end));
      rest = rest.subarray(end);
    }
    return messages;
  };
}
