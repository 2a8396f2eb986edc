import "./pair-dialog.css";
import { TimerOff } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { encode } from "uqr";
import type { Invitation, PhoneStatus } from "#shared/operations/phone.ts";
import { SECOND } from "#shared/time.ts";
import { act } from "../../data/act.ts";
import { useNow } from "../../data/use-now.ts";
import { Button } from "../../ui/button.tsx";
import { CopyLine } from "../../ui/copy-line.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Empty } from "../../ui/states.tsx";
import { Countdown } from "../../ui/time.tsx";
import { toast } from "../../ui/toast.tsx";

interface PairDialogProps {
  status: PhoneStatus;
  invitation: Invitation;
  onRenew: () => void;
  onClose: () => void;
}

/** The code lives only while this is open. It closes by itself once a device has used it. */
export function PairDialog({ status, invitation, onRenew, onClose }: PairDialogProps): ReactNode {
  const { serving, devices } = status;
  const { url, code, expiresAt } = invitation;
  const isOver = useNow(SECOND) >= Date.parse(expiresAt);
  const [known] = useState(() => devices.map(({ id }) => id));
  const paired = devices.find(({ id }) => !known.includes(id))?.name;

  const finish = useEffectEvent(onClose);
  useEffect(() => {
    if (paired === undefined) return;
    toast(`Paired “${paired}”`);
    finish();
  }, [paired]);
  useEffect(() => () => void act("phone_invite_cancel", {}), []);

  return (
    <Dialog title="Pair a device" onClose={onClose}>
      {isOver ? (
        <Empty
          icon={TimerOff}
          title="This code has expired"
          actions={<Button onPress={onRenew}>Make a new one</Button>}
        />
      ) : (
        <div className="stack invitation">
          <p className="soft">Scan this with the phone's camera.</p>
          <QrCode text={url} />
          <p>
            <code className="invitation-code">{code}</code>
            <span className="hint">
              Works once, for <Countdown to={expiresAt} />
            </span>
          </p>
          <CopyLine text={url} label="Copy the link" />
          {serving.state === "listening" && serving.fingerprint && (
            <p className="hint">
              If the phone warns about the certificate, go on only when it shows this SHA-256
              fingerprint: <code>{serving.fingerprint.replaceAll(":", " ")}</code>
            </p>
          )}
        </div>
      )}
    </Dialog>
  );
}

/** Black on white in both themes, since not every camera reads the reverse. */
function QrCode({ text }: { text: string }): ReactNode {
  const { size, data } = encode(text, { border: 3, ecc: "M" });
  const squares = data.flatMap((row, y) =>
    row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : "")),
  );
  return (
    // oxlint-disable-next-line jsx-a11y/prefer-tag-over-role -- it is drawn, not loaded
    <svg role="img" aria-label="QR code of the pairing link" viewBox={`0 0 ${size} ${size}`}>
      <path d={squares.join("")} fill="black" shapeRendering="crispEdges" />
    </svg>
  );
}
