import "../settings.css";
import type { Terminal } from "@xterm/xterm";
import { ExternalLink } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { SignIn } from "#shared/operations/desktop.ts";
import { messageOf } from "#shared/operations/errors.ts";
import type { Labelled } from "#shared/quota/provider.ts";
import { act } from "../../data/act.ts";
import { call, onEvent } from "../../data/transport.ts";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { TextField } from "../../ui/field.tsx";
import { Callout } from "../../ui/states.tsx";
import { TerminalView } from "../../ui/terminal.tsx";
import { endSignIn } from "./signing-in.ts";

const STARTING: SignIn = { state: "running", link: null };

export default function SignInDialog({ account }: { account: Labelled }): ReactNode {
  const [{ state, link }, setSignIn] = useState(STARTING);
  const [attempt, setAttempt] = useState(0);
  const [code, setCode] = useState("");

  function attach(terminal: Terminal): () => void {
    const stopListening = onEvent("sign-in", ({ output, ...signIn }) => {
      terminal.write(output);
      setSignIn(signIn);
    });
    terminal.onData((text) => void call("sign_in_type", { text }));
    // Tab must leave the terminal, or the keyboard would be trapped in it.
    terminal.attachCustomKeyEventHandler(({ key }) => key !== "Tab");

    const size = { columns: terminal.cols, rows: terminal.rows };
    call("sign_in_start", { accountId: account.id, ...size }).catch((error: unknown) => {
      terminal.writeln(messageOf(error));
      setSignIn({ state: "failed", link: null });
    });
    return () => {
      stopListening();
      void call("sign_in_cancel", {});
    };
  }

  function sendCode(): void {
    void call("sign_in_type", { text: `${code.trim()}\r` });
    setCode("");
  }

  function retry(): void {
    setSignIn(STARTING);
    setAttempt(attempt + 1);
  }

  return (
    <Dialog
      title={`Sign in: ${account.label}`}
      size="medium"
      onClose={endSignIn}
      onSubmit={sendCode}
      actions={
        <>
          <Button variant={state === "done" ? "primary" : "secondary"} onPress={endSignIn}>
            {state === "done" ? "Done" : "Cancel"}
          </Button>
          {state === "running" && link && (
            <Button
              variant="primary"
              icon={ExternalLink}
              onPress={() => void act("sign_in_open_link", {})}
            >
              Open {new URL(link).hostname}
            </Button>
          )}
          {state === "failed" && (
            <Button variant="primary" onPress={retry}>
              Try again
            </Button>
          )}
        </>
      }
    >
      <p className="soft">This is the CLI's own sign-in. Spillway keeps nothing from it.</p>
      <div className="sign-in-terminal">
        <TerminalView key={attempt} attach={attach} />
      </div>
      {state === "running" && (
        <TextField
          label="Code, if it asks for one"
          value={code}
          onChange={setCode}
          after={
            <Button type="submit" isDisabled={!code.trim()}>
              Send
            </Button>
          }
        />
      )}
      {state === "done" && <Callout tone="calm">Signed in.</Callout>}
      {state === "failed" && <Callout tone="red">The sign-in did not finish.</Callout>}
    </Dialog>
  );
}
