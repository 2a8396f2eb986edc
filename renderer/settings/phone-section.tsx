import { Check, Globe, QrCode, Smartphone } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Device, Invitation, PhoneStatus } from "#shared/operations/phone.ts";
import { act } from "../data/act.ts";
import { useQuery } from "../data/use-query.ts";
import { Badge, IconTile } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { Callout, Loaded } from "../ui/states.tsx";
import { Ago } from "../ui/time.tsx";
import { Switch } from "../ui/toggles.tsx";
import { ConnectionDialog } from "./phone/connection-dialog.tsx";
import { NtfySetting } from "./phone/ntfy-setting.tsx";
import { PairDialog } from "./phone/pair-dialog.tsx";
import { Setting, SettingGroup } from "./setting.tsx";

export function PhoneSection(): ReactNode {
  return (
    <Loaded query={useQuery("phone_status", {})}>
      {(status) => (
        <>
          <PageSettings status={status} />
          <DeviceSettings status={status} />
          <SettingGroup
            title="Alerts on the phone"
            detail="They need no pairing, and no network in common."
          >
            <NtfySetting alerts={status.alerts} />
          </SettingGroup>
        </>
      )}
    </Loaded>
  );
}

function PageSettings({ status }: { status: PhoneStatus }): ReactNode {
  const { settings, serving, url, isLoopback } = status;
  const [isChanging, setChanging] = useState(false);
  const isAlone = isLoopback && !settings.publicUrl;

  return (
    <SettingGroup
      title="Phone page"
      detail="Your gauges, rules and override. No terminal, file or sign-in can be reached from it."
    >
      <Setting
        title="Serve the phone page"
        detail="This computer serves it, while Spillway runs."
        lead={<IconTile icon={Smartphone} />}
        badge={
          serving.state === "listening" && (
            <Badge tone="calm" icon={Check}>
              Listening
            </Badge>
          )
        }
        below={serving.state === "failed" && <Callout tone="red">{serving.message}</Callout>}
      >
        <Switch
          label="Serve the phone page"
          isSelected={settings.enabled}
          onChange={(enabled) => void act("phone_configure", { enabled })}
        />
      </Setting>
      <Setting
        title="Address"
        detail={url}
        keywords="port https certificate network tailscale"
        lead={<IconTile icon={Globe} />}
        below={
          isAlone &&
          settings.enabled && (
            <Callout>
              Only this computer can reach that address. Change it to one on your phone's network.
            </Callout>
          )
        }
      >
        <Button size="small" onPress={() => setChanging(true)}>
          Change
        </Button>
      </Setting>
      {isChanging && <ConnectionDialog status={status} onClose={() => setChanging(false)} />}
    </SettingGroup>
  );
}

function DeviceSettings({ status }: { status: PhoneStatus }): ReactNode {
  const [invitation, setInvitation] = useState<Invitation>();
  const invite = (): void => void act("phone_invite", {}).then(setInvitation);
  const isListening = status.serving.state === "listening";

  return (
    <SettingGroup title="Paired devices">
      {status.devices.map((device) => (
        <DeviceSetting key={device.id} {...device} />
      ))}
      <Setting
        title="Add a device"
        detail={isListening ? "Scan a code that works once." : "Serve the phone page first."}
        keywords="qr pair"
        lead={<IconTile icon={QrCode} />}
      >
        <Button size="small" isDisabled={!isListening} onPress={invite}>
          Pair a device
        </Button>
      </Setting>
      {invitation && (
        <PairDialog
          status={status}
          invitation={invitation}
          onRenew={invite}
          onClose={() => setInvitation(undefined)}
        />
      )}
    </SettingGroup>
  );
}

function DeviceSetting({ id, name, pairedAt, seenAt }: Device): ReactNode {
  return (
    <Setting
      title={name}
      keywords="revoke"
      lead={<IconTile icon={Smartphone} />}
      detail={
        <>
          Paired <Ago at={pairedAt} />, last seen <Ago at={seenAt} />
        </>
      }
    >
      <Button
        size="small"
        variant="danger"
        onPress={() => void act("phone_revoke", { deviceId: id })}
      >
        Revoke
      </Button>
    </Setting>
  );
}
