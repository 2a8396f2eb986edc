import { Smartphone } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "../ui/button.tsx";
import { TextField } from "../ui/field.tsx";
import { Callout, Empty } from "../ui/states.tsx";
import { request } from "./http-transport.ts";
import { usePairing } from "./pairing.ts";
import { usePlace } from "./places.ts";
import { Screen } from "./screen.tsx";

export function PairScreen({ scanned }: { scanned: string | null }): ReactNode {
  const { wasRevoked, name: lastName } = usePairing();
  const [code, setCode] = useState(scanned ?? "");
  const [name, setName] = useState(lastName || guessName());
  const [isPending, setPending] = useState(false);
  const [error, setError] = useState<string>();

  async function pair(): Promise<void> {
    setPending(true);
    const reply = await request("pair", { code, name });
    setPending(false);
    if (!reply.ok) return setError(reply.error.message);

    const { token } = reply.output as { token: string };
    usePlace.setState({ code: null });
    usePairing.setState({ token, name: name.trim(), wasRevoked: false });
  }

  return (
    <Screen title="Spillway">
      <form
        className="stack pair"
        onSubmit={(event) => {
          event.preventDefault();
          void pair();
        }}
      >
        <Empty icon={Smartphone} title="Pair this device">
          {scanned
            ? "It will see your gauges, and can change your quota rules."
            : "On your computer, open Settings > Phone and choose Pair a device. Scan its code, or type it here."}
        </Empty>
        {wasRevoked && <Callout tone="amber">This device was revoked.</Callout>}
        <TextField label="Pairing code" placeholder="ABCDE-12345" value={code} onChange={setCode} />
        <TextField label="Name of this device" maxLength={60} value={name} onChange={setName} />
        {error && <Callout tone="red">{error}</Callout>}
        <Button
          type="submit"
          variant="primary"
          isPending={isPending}
          isDisabled={!code.trim() || !name.trim()}
        >
          Pair
        </Button>
      </form>
    </Screen>
  );
}

function guessName(): string {
  return /iPhone|iPad|Android/.exec(navigator.userAgent)?.[0] ?? "Browser";
}
