import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { connect } from "node:tls";
import { ask, freePort, untilServing } from "#e2e/support/phone-server.ts";
import type { Sandbox } from "#e2e/support/sandbox.ts";
import { certificateFor } from "#e2e/support/stand-in/certificate.ts";
import { expect, test } from "#e2e/support/test.ts";
import { operations } from "#shared/operations/table.ts";

async function serve(box: Sandbox, ...options: string[]) {
  const port = await freePort();
  await box.json(["phone", "on", "--port", String(port), ...options]);
  const host = box.start([...box.cli, "serve"]);
  return { ...(await untilServing(box)), port, host };
}

async function pair(box: Sandbox, url: string, name = "Mine"): Promise<string> {
  const { code } = await box.json(["phone", "pair"]);
  return (await ask(url, "/api/pair", { body: { code, name } })).json.output.token;
}

async function certificateAt(port: number): Promise<X509Certificate> {
  const socket = connect({ host: "127.0.0.1", port, rejectUnauthorized: false });
  await once(socket, "secureConnect");
  const certificate = socket.getPeerX509Certificate()!;
  socket.destroy();
  return certificate;
}

const LIST = "/api/call/quota_rules_list";

test("it is off until it is turned on, and no code can be made", async ({ box }) => {
  expect((await box.json(["phone"])).serving).toEqual({ state: "off" });
  expect((await box.spillway(["phone", "pair"])).stderr).toContain("Turn it on first");
});

test("a code pairs one device, whose token is stored hashed and dies when it is revoked", async ({
  box,
}) => {
  const { url } = await serve(box);
  const { code } = await box.json(["phone", "pair"]);
  const { token } = (await ask(url, "/api/pair", { body: { code, name: "Mine" } })).json.output;
  const again = await ask(url, "/api/pair", { body: { code, name: "Second" } });
  const other = await pair(box, url, "Other");

  expect(again.status).toBe(403);
  expect((await ask(url, LIST, { token, body: {} })).json.output.rules).toEqual([]);
  const files = readdirSync(box.spillwayHome).map((name) => join(box.spillwayHome, name));
  const stored = files
    .filter((file) => statSync(file).isFile())
    .map((file) => readFileSync(file, "latin1"))
    .join();
  expect(stored).toContain("Mine");
  expect(stored).not.toContain(token);

  const { devices } = await box.json(["phone"]);
  await box.json(["phone", "revoke", devices[0].id]);

  expect((await ask(url, LIST, { token, body: {} })).status).toBe(401);
  expect((await ask(url, LIST, { token: other, body: {} })).status).toBe(200);
  expect((await ask(url, "/api/changes", { token })).status).toBe(401);
});

test("strangers, other origins and other host names get nothing", async ({ box }) => {
  const { url, port } = await serve(box);
  const token = await pair(box, url);
  const save = {
    body: { condition: { provider: "claude", percent: 5 }, action: { kind: "block-launch" } },
  };

  for (const [status, how] of [
    [401, {}],
    [401, { token: "made-up" }],
    [401, { headers: { cookie: `token=${token}` } }],
    [403, { token, headers: { origin: "https://elsewhere.example" } }],
    [403, { token, headers: { origin: `http://127.0.0.1:${port + 1}` } }],
    [403, { token, headers: { origin: "null" } }],
    [403, { token, headers: { host: `elsewhere.example:${port}` } }],
  ] as const) {
    const reply = await ask(url, "/api/call/quota_rules_save", { ...save, ...how });
    expect({ how, status: reply.status, ok: reply.json.ok }).toEqual({ how, status, ok: false });
    expect(reply.headers).not.toHaveProperty("access-control-allow-origin");
  }
  expect((await ask(url, "/api/changes")).status).toBe(401);
  expect((await ask(url, "/api/unpair", { body: {} })).status).toBe(401);
  expect((await box.json(["rules", "list"])).rules).toEqual([]);

  await ask(url, "/api/call/quota_rules_save", { ...save, token, headers: { origin: url } });
  expect((await box.json(["rules", "list"])).rules).toHaveLength(1);
});

test("a paired phone gets the page and its own operations, and no other file or operation", async ({
  box,
}) => {
  const { url } = await serve(box);
  const token = await pair(box, url);

  const page = await ask(url, "/");
  expect(page.text).toContain("<title>Spillway</title>");
  expect(page.headers["content-security-policy"]).toContain("frame-ancestors 'none'");
  for (const path of ["/..%2fcli/spillway.cjs", "/%2e%2e/cli/spillway.cjs", "/assets/"])
    expect((await ask(url, path, { token })).status).toBe(404);

  const others = Object.entries(operations).filter(
    ([, { callers }]) => !(callers as readonly string[]).includes("phone"),
  );
  expect(others.map(([name]) => name)).toEqual(
    expect.arrayContaining(["phone_invite", "phone_status", "shims_install", "accounts_add"]),
  );
  for (const [name] of others) {
    const { json } = await ask(url, `/api/call/${name}`, { token, body: {} });
    expect({ name, code: json.error?.code }).toEqual({ name, code: "forbidden" });
  }
});

test("size and rate are limited, and a refusal leaves the server working", async ({ box }) => {
  const { url } = await serve(box);
  const token = await pair(box, url);

  const large = await ask(url, LIST, { token, body: { name: "x".repeat(132 * 1024) } });
  const broken = await ask(url, LIST, { token, body: "{" });
  const guesses = [];
  for (let guess = 0; guess < 11; guess++)
    guesses.push(await ask(url, "/api/pair", { body: { code: "00000-00000", name: "Guess" } }));

  expect(large).toMatchObject({ status: 413, text: expect.stringContaining("128 KiB") });
  expect(broken).toMatchObject({ status: 400, text: expect.stringContaining("not JSON") });
  expect(guesses.at(0)?.status).toBe(403);
  expect(guesses.at(-1)).toMatchObject({
    status: 429,
    headers: { "retry-after": expect.any(String) },
  });
  expect((await ask(url, LIST, { token, body: {} })).status).toBe(200);
});

test("our certificate is the one shown, is valid for the address, and outlasts the host", async ({
  box,
}) => {
  const { url, port, serving, host } = await serve(box, "--certificate", "ours");
  const first = await certificateAt(port);

  expect(first).toMatchObject({ fingerprint256: serving.fingerprint, ca: false });
  expect((await ask(url, "/", { ca: first.toString() })).status).toBe(200);
  await expect(ask(`http://127.0.0.1:${port}`, "/")).rejects.toThrow();

  box.start([...box.cli, "serve"]);
  host.kill();
  await host.done;
  await untilServing(box);
  expect((await certificateAt(port)).fingerprint256).toBe(serving.fingerprint);
});

test("the user's certificate is checked when it is given, and then served", async ({ box }) => {
  const [mine, other] = [await certificateFor(["localhost"]), await certificateFor(["other.test"])];
  writeFileSync(join(box.project, "cert.pem"), mine.cert);
  writeFileSync(join(box.project, "key.pem"), mine.key);
  writeFileSync(join(box.project, "other.pem"), other.key);
  const port = await freePort();
  const url = `https://localhost:${port}`;
  const on = (cert: string, key: string, ...more: string[]) =>
    box.spillway(["phone", "on", "--port", String(port), "--cert", cert, "--key", key, ...more]);

  expect((await on("gone.pem", "key.pem")).stderr).toContain("gone.pem cannot be read");
  expect((await on("key.pem", "key.pem")).stderr).toContain("is not a PEM certificate");
  expect((await on("cert.pem", "other.pem")).stderr).toContain("this certificate's PEM key");
  expect((await on("cert.pem", "key.pem")).stderr).toContain("is for DNS:localhost, not 127.0.0.1");
  expect((await box.json(["phone"])).settings.enabled).toBe(false);

  await on("~/project/cert.pem", "key.pem", "--public-url", url);
  box.start([...box.cli, "serve"], { cwd: box.home });
  await untilServing(box);
  expect((await ask(url, "/", { ca: mine.cert })).status).toBe(200);

  const renewed = await certificateFor(["localhost", "renewed.test"]);
  writeFileSync(join(box.project, "cert.pem"), `\uFEFF${renewed.cert}`, "utf16le");
  writeFileSync(join(box.project, "key.pem"), renewed.key);
  await untilServing(box);
  expect((await ask(url, "/", { ca: renewed.cert })).status).toBe(200);
});

test("a port that is taken is named, and served once it is free; off closes it", async ({
  box,
}) => {
  const port = await freePort();
  const squatter = createServer().listen(port, "127.0.0.1");
  const { url } = await box.json(["phone", "on", "--port", String(port)]);
  box.start([...box.cli, "serve"]);

  expect((await untilServing(box, "failed")).serving.message).toContain(`port ${port}`);
  squatter.close();
  await untilServing(box);
  expect((await ask(url, "/")).status).toBe(200);

  await box.json(["phone", "off"]);
  await expect.poll(() => ask(url, "/").catch(({ code }) => code)).toBe("ECONNREFUSED");
});
