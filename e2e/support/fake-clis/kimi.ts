import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { mapKeys } from "es-toolkit";
import { kimiSignIn, kimiTokens } from "../sign-ins/kimi.ts";
import { madeUpToken } from "../sign-ins/sign-in.ts";
import type { Wiring } from "./contract.ts";
import { anyMadeUpName, FakeCli, replaceJson } from "./fake-cli.ts";

const nameIn = anyMadeUpName("kimi-refresh");

export async function main(wiring: Wiring): Promise<void> {
  const cli = new FakeCli<object>(kimiSignIn, wiring, nameIn);

  if (cli.has("--version", "-V")) return cli.version("2.1.0");
  if (cli.argv[0] === "login") return cli.login();
  if (cli.argv[0] !== "web") return cli.launch();

  await cli.beginUsage();
  writeFileSync(join(cli.dir, "server.token"), "made-up-server-token");
  const server = createServer(({ headers }, response) => {
    if (headers.authorization !== "Bearer made-up-server-token")
      return void response.writeHead(401).end();
    void usage(cli).then((data) => response.end(JSON.stringify({ code: 0, data })));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  console.log(`  Local:    http://127.0.0.1:${(server.address() as AddressInfo).port}/#token=…`);
  process.stdin.on("end", () => process.exit()).resume();
}

/** As the real server does, renews the token and passes on the ratios alone. */
async function usage(cli: FakeCli<object>): Promise<object> {
  const name = nameIn(cli.tokens) ?? "";
  replaceJson(join(cli.dir, kimiSignIn.tokenFile), kimiTokens(name));
  const reply = await cli.get("/coding/v1/usages", {
    authorization: `Bearer ${madeUpToken("kimi", name)}`,
  });
  if (!reply.ok) return { kind: "error" };

  const { usages = {} } = (await reply.json()) as {
    usages?: Record<string, { used_ratio: number }>;
  };
  const ratios = Object.entries(mapKeys(usages, (_, key) => key.replace("_", "")));
  return {
    kind: "ok",
    quota: {
      usages: Object.fromEntries(
        ratios.map(([key, { used_ratio }]) => [key, { usedRatio: used_ratio }]),
      ),
    },
  };
}
