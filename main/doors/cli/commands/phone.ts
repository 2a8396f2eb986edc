import { text } from "node:stream/consumers";
import { type Command, Option } from "commander";
import { OperationError } from "#shared/operations/errors.ts";
import type { PhoneStatus } from "#shared/operations/phone.ts";
import { formatDuration, formatInstant } from "#shared/time.ts";
import { examples, type JsonOption, jsonOption, wholeNumber } from "../options.ts";
import { columns, print } from "../print.ts";
import { isTerminal } from "../say.ts";
import { callOnce } from "../with-core.ts";

interface OnOptions extends JsonOption {
  address?: string;
  port?: number;
  publicUrl?: string;
  cert?: string;
  key?: string;
  certificate?: "auto" | "ours";
}

interface AlertOptions extends JsonOption {
  tokenStdin?: boolean;
}

export function addPhone(program: Command): void {
  const phone = program
    .command("phone")
    .description("the page for your phone, which the app or `spillway serve` serves")
    .addHelpText(
      "after",
      examples(
        "spillway phone on --address 192.168.1.20",
        "spillway phone pair",
        "spillway phone alerts set https://ntfy.sh/a-topic-no-one-can-guess",
      ),
    );
  const command = (parent: Command, usage: string, description: string): Command =>
    parent
      .command(usage, { isDefault: usage === "status" })
      .description(description)
      .addOption(jsonOption());

  command(phone, "status", "show the address, the paired devices and the alert topic").action(
    async (options: JsonOption) => print(options, await callOnce("phone_status", {}), describe),
  );

  command(phone, "on", "serve the page; an option that is left out keeps its value")
    .option("--address <ip>", "the address to listen on; HTTPS only, unless it is loopback")
    .option("--port <port>", "the port to listen on", wholeNumber)
    .option("--public-url <url>", 'what the phone opens, behind a name or a proxy; "" for none')
    .option("--cert <file>", "your own certificate, as PEM")
    .option("--key <file>", "its key")
    .addOption(
      new Option("--certificate <whose>", "in place of yours; auto is none on loopback, else ours")
        .choices(["auto", "ours"])
        .conflicts(["cert", "key"]),
    )
    .action(async (options: OnOptions) => {
      const { address, port, publicUrl } = options;
      const change = {
        enabled: true,
        address,
        port,
        publicUrl,
        certificate: certificateIn(options),
      };
      print(options, await callOnce("phone_configure", change), describe);
    });

  command(phone, "off", "stop serving it; devices stay paired").action(
    async (options: JsonOption) =>
      print(options, await callOnce("phone_configure", { enabled: false }), describe),
  );

  command(phone, "pair", "print a QR code that pairs one device").action(
    async (options: JsonOption) => {
      const { renderUnicodeCompact } = await import("uqr");
      print(options, await callOnce("phone_invite", {}), ({ url, code, expiresAt }) => [
        ...(isTerminal("stdout") ? whiteOnBlack(renderUnicodeCompact(url, { border: 2 })) : []),
        url,
        `The code ${code} works once, for ${formatDuration(Date.parse(expiresAt) - Date.now())}.`,
      ]);
    },
  );

  command(phone, "revoke <id>", "shut a device out, at once").action(
    async (deviceId: string, options: JsonOption) =>
      print(
        options,
        await callOnce("phone_revoke", { deviceId }),
        ({ name }) => `Revoked ${name}.`,
      ),
  );

  const alerts = phone.command("alerts").description("send alerts to the phone, through ntfy");

  command(alerts, "set <topic>", "use this topic: its address, or its name on ntfy.sh")
    .option("--token-stdin", "read an access token from stdin")
    .action(async (topic: string, options: AlertOptions) => {
      const token = options.tokenStdin ? await text(process.stdin) : undefined;
      print(options, await callOnce("phone_alerts_set", { topic, token }), describeAlerts);
    });

  command(alerts, "off", "forget the topic").action(async (options: JsonOption) =>
    print(options, await callOnce("phone_alerts_set", { topic: null }), describeAlerts),
  );

  command(alerts, "test", "send a notification now").action(async (options: JsonOption) =>
    print(options, await callOnce("phone_alerts_test", {}), () => "Sent."),
  );
}

/** On a light terminal the code would else be its own negative, which not every camera reads. */
function whiteOnBlack(picture: string): string[] {
  return picture.split("\n").map((line) => `\u001B[97;40m${line}\u001B[0m`);
}

function certificateIn({
  cert,
  key,
  certificate,
}: OnOptions): PhoneStatus["settings"]["certificate"] | undefined {
  if (cert && key) return { certFile: cert, keyFile: key };
  if (cert ?? key) throw new OperationError("invalid", "--cert and --key go together.");
  return certificate === "auto" ? null : certificate;
}

function describe(status: PhoneStatus): string[] {
  const { devices, addresses, isLoopback, settings } = status;
  const others = addresses.map(({ address, network }) => `${address} (${network})`).join(", ");
  const rows = devices.map(({ id, name, seenAt }) => [
    id,
    name,
    `last seen ${formatInstant(seenAt)}`,
  ]);
  return [
    describeServing(status),
    ...(isLoopback && !settings.publicUrl
      ? [`Only this computer can reach that address. --address takes: ${others}.`]
      : []),
    devices.length === 0 ? "No device is paired." : "Paired devices:",
    ...columns(rows, "  "),
    describeAlerts(status),
  ];
}

function describeServing({ serving, url }: PhoneStatus): string {
  switch (serving.state) {
    case "off":
      return `The phone page is off. \`spillway phone on\` serves it at ${url}.`;
    case "waiting":
      return `The phone page is on. The app or \`spillway serve\` will serve it at ${url}.`;
    case "failed":
      return `The phone page is not being served. ${serving.message}`;
    case "listening":
      return `The phone page is at ${url}.${serving.fingerprint ? `\nIts certificate's SHA-256: ${serving.fingerprint}` : ""}`;
  }
}

function describeAlerts({ alerts }: PhoneStatus): string {
  if (!alerts) return "No alert goes to the phone.";
  const failure = alerts.failure ? ` The last one was not sent. ${alerts.failure}` : "";
  return `Alerts go to ${alerts.topicUrl}.${failure}`;
}
