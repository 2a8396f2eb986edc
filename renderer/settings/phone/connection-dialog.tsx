import { type ReactNode, useState } from "react";
import type { PhoneStatus } from "#shared/operations/phone.ts";
import { useAction } from "../../data/act.ts";
import { ChooseButton } from "../../ui/choose-path.tsx";
import { NumberField, TextField } from "../../ui/field.tsx";
import { type Option, Select } from "../../ui/select.tsx";
import { Callout, ErrorCallout } from "../../ui/states.tsx";
import { SubmitDialog } from "../../ui/submit-dialog.tsx";

type Whose = "auto" | "ours" | "theirs";

const CERTIFICATES: Option<Whose>[] = [
  { value: "auto", label: "Automatic", hint: "Spillway's own, and none on loopback" },
  { value: "ours", label: "Spillway's own, always" },
  { value: "theirs", label: "My own" },
];

export function ConnectionDialog(props: { status: PhoneStatus; onClose: () => void }): ReactNode {
  const { status, onClose } = props;
  const { certificate, ...saved } = status.settings;
  const theirs = certificate === "ours" ? null : certificate;
  const [address, setAddress] = useState(saved.address);
  const [port, setPort] = useState<number | null>(saved.port);
  const [publicUrl, setPublicUrl] = useState(saved.publicUrl ?? "");
  const [whose, setWhose] = useState<Whose>(
    theirs ? "theirs" : ((certificate as "ours") ?? "auto"),
  );
  const [files, setFiles] = useState(theirs ?? { certFile: "", keyFile: "" });
  const save = useAction("phone_configure", [address, port, publicUrl, whose, files]);

  const chosen = { auto: null, ours: "ours" as const, theirs: files }[whose];

  return (
    <SubmitDialog
      title="Address of the phone page"
      action={save}
      input={{ address, port: port ?? 0, publicUrl, certificate: chosen }}
      isIncomplete={whose === "theirs" && !(files.certFile && files.keyFile)}
      onClose={onClose}
    >
      <div className="columns">
        <Select
          label="Listen on"
          options={addressOptions(status)}
          value={address}
          onChange={setAddress}
        />
        <NumberField label="Port" value={port} onChange={setPort} />
      </div>
      <Select
        label="Certificate"
        hint="On a network it is HTTPS only. A phone asks once before it trusts Spillway's own."
        options={CERTIFICATES}
        value={whose}
        onChange={setWhose}
      />
      {whose === "theirs" && (
        <>
          <FileField
            label="Certificate file"
            value={files.certFile}
            onChange={(certFile) => setFiles({ ...files, certFile })}
          />
          <FileField
            label="Key file"
            value={files.keyFile}
            onChange={(keyFile) => setFiles({ ...files, keyFile })}
          />
        </>
      )}
      <TextField
        label="Public URL (optional)"
        hint="What the phone opens, if that is a name or a proxy."
        placeholder="https://desk.example.ts.net"
        value={publicUrl}
        onChange={setPublicUrl}
      />
      {status.devices.length > 0 && (
        <Callout>At another address, each device has to be paired again.</Callout>
      )}
      <ErrorCallout error={save.error} />
    </SubmitDialog>
  );
}

function addressOptions({ addresses, settings }: PhoneStatus): Option<string>[] {
  const found = addresses.map(({ address, network }) => ({
    value: address,
    label: address,
    hint: address.startsWith("127.") ? "This computer only" : network,
  }));
  const isFound = found.some(({ value }) => value === settings.address);
  return isFound ? found : [...found, { value: settings.address, label: settings.address }];
}

interface FileFieldProps {
  label: string;
  value: string;
  onChange: (path: string) => void;
}

function FileField(props: FileFieldProps): ReactNode {
  return (
    <TextField
      {...props}
      after={<ChooseButton kind="file" title={props.label} onChoose={props.onChange} />}
    />
  );
}
