import { opencodeSignIn } from "../sign-ins/opencode.ts";
import type { Wiring } from "./contract.ts";
import { anyMadeUpName, FakeCli } from "./fake-cli.ts";

export async function main(wiring: Wiring): Promise<void> {
  const cli = new FakeCli<object>(opencodeSignIn, wiring, anyMadeUpName("opencode"));

  if (cli.has("--version", "-v")) return cli.version("1.19.5");
  if (cli.argv[0] === "auth") return cli.login();
  if (cli.argv[0] !== "models") return cli.launch();

  const entries = Object.keys(cli.tokens ?? {}).flatMap((providerID) =>
    ["glm-5.3", "glm-5.3-flash"].map((id) => {
      const details = { id, providerID, variants: { low: {}, high: {}, max: {} } };
      return `${providerID}/${id}\n${JSON.stringify(details, null, 2)}`;
    }),
  );
  cli.models(entries.join("\n"));
}
