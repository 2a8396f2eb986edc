import { once } from "node:events";
import http, { type IncomingMessage, type ServerResponse } from "node:http";
import https from "node:https";
import type { AddressInfo } from "node:net";
import type { Duplex } from "node:stream";
import { SERVICES } from "../makers.ts";
import { StandInAccount } from "./account.ts";
import { type Certificate, certificateFor } from "./certificate.ts";
import { type Exchange, type SeenRequest, toExchange } from "./exchange.ts";
import type { Handler, Routes } from "./routes.ts";

/** The providers' servers, on loopback. It is also a proxy, and forwards nothing. */
export class StandIn implements Routes {
  readonly requests: SeenRequest[] = [];
  /** Every outside host that was asked for through the proxy, and refused. */
  readonly refusedHosts: string[] = [];
  /** What handlers threw, a test's own `reply` function included. */
  readonly errors: unknown[] = [];
  /** PEM, for `NODE_EXTRA_CA_CERTS`. */
  readonly certificate: string;

  readonly #routes: { method: string; path: string | RegExp; handler: Handler }[] = [];
  readonly #accounts = new Map<string, StandInAccount>();
  readonly #sockets = new Set<Duplex>();
  readonly #server: http.Server;

  /** The proxy answers for the providers' hosts and for `moreHosts` itself, from the same routes. */
  static async start(moreHosts: string[] = []): Promise<StandIn> {
    const hosts = [...SERVICES.flatMap((service) => service.hosts), ...moreHosts];
    const standIn = new StandIn(hosts, await certificateFor(hosts));
    for (const service of SERVICES) service.addRoutes(standIn);
    await once(standIn.#server.listen(0, "127.0.0.1"), "listening");
    return standIn;
  }

  private constructor(hosts: string[], certificate: Certificate) {
    const serve = (incoming: IncomingMessage, response: ServerResponse): void => {
      this.#serve(incoming, response).catch((error: unknown) => {
        if (incoming.complete) this.errors.push(error);
        response.destroy();
      });
    };
    const secure = https.createServer(certificate, serve);

    this.certificate = certificate.cert;
    this.#server = http
      .createServer(serve)
      .on("connection", (socket) => {
        this.#sockets.add(socket);
        socket.on("close", () => this.#sockets.delete(socket)).on("error", () => socket.destroy());
      })
      // Codex tries a WebSocket first, and takes this status as the cue for plain HTTP.
      .on("upgrade", (_, socket) => socket.end("HTTP/1.1 426 Upgrade Required\r\n\r\n"))
      .on("connect", ({ url = "" }, socket) => {
        const host = url.replace(/:\d+$/, "");
        if (hosts.includes(host)) {
          socket.write("HTTP/1.1 200 Connection Established\r\n\r\n");
          secure.emit("connection", socket);
        } else {
          this.refusedHosts.push(host);
          socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
        }
      });
  }

  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  route(method: string, path: string | RegExp, handler: Handler): void {
    this.#routes.unshift({ method, path, handler });
  }

  account(provider: string, name = "default"): StandInAccount {
    const id = `${provider}:${name}`;
    const account = this.#accounts.get(id) ?? new StandInAccount(provider, name);
    this.#accounts.set(id, account);
    return account;
  }

  async close(): Promise<void> {
    const closed = once(this.#server.close(), "close");
    for (const socket of this.#sockets) socket.destroy();
    for (const account of this.#accounts.values()) account.release();
    await closed;
  }

  async #serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    // A full URL in the request line is a plain-HTTP request that we are asked to forward.
    if (incoming.url && URL.canParse(incoming.url)) {
      this.refusedHosts.push(new URL(incoming.url).hostname);
      response.writeHead(403).end();
      return;
    }

    const exchange = await toExchange(incoming, response);
    this.requests.push(exchange.request);
    await this.#handlerFor(exchange.request)(exchange);
  }

  #handlerFor(request: SeenRequest): Handler {
    const route = this.#routes.find(
      ({ method, path }) =>
        method === request.method &&
        (typeof path === "string" ? path === request.path : path.test(request.path)),
    );
    return route?.handler ?? notFound;
  }
}

function notFound({ request, send }: Exchange): void {
  send(404, { error: { message: `The stand-in has no route for ${request.path}.` } });
}
