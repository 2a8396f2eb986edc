import type { StandIn } from "./stand-in.ts";

/** An ntfy server under /ntfy/, which takes messages as JSON. Given a token, it asks for it. */
export function ntfyStandIn(standIn: StandIn, token?: string) {
  const ntfy = {
    topicUrl: `${standIn.url}/ntfy/mine`,
    messages: [] as object[],
    failWith: null as number | null,
  };
  standIn.route("POST", "/ntfy/", ({ request, send }) => {
    if (ntfy.failWith) return send(ntfy.failWith, { http: ntfy.failWith });
    if (token && request.headers.authorization !== `Bearer ${token}`)
      return send(403, { code: 40301, http: 403, error: "forbidden" });

    ntfy.messages.push(request.body as object);
    return send(200, { id: "made-up", event: "message", ...(request.body as object) });
  });
  return ntfy;
}
