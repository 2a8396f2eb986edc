import "@xterm/xterm/css/xterm.css";
import "./terminal.css";
import { FitAddon } from "@xterm/addon-fit";
import { Unicode11Addon } from "@xterm/addon-unicode11";
import { Terminal } from "@xterm/xterm";
import { type ReactNode, useEffect, useEffectEvent, useRef } from "react";
import { handleTerminalKey } from "./terminal-keys.ts";
import { toast } from "./toast.tsx";

interface TerminalViewProps {
  /** Wires a new terminal, already sized, to its process. Returns what undoes that. */
  attach: (terminal: Terminal) => () => void;
}

/** A terminal that fills its parent. It is dark in both themes, as agents' colours expect. */
export function TerminalView({ attach }: TerminalViewProps): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const onOpen = useEffectEvent(attach);

  useEffect(() => {
    if (!host.current) return undefined;

    const style = getComputedStyle(host.current);
    const terminal = new Terminal({
      fontFamily: style.fontFamily,
      fontSize: 12,
      allowProposedApi: true,
      lineHeight: 1.25,
      minimumContrastRatio: 4.5,
      // The window opens no address that a program has printed.
      linkHandler: { activate: (_, link) => copyLink(link) },
      theme: { background: style.backgroundColor, foreground: style.color },
    });
    const fit = new FitAddon();
    terminal.loadAddon(fit);
    // Without it an emoji takes one cell, where the agent has counted two.
    terminal.loadAddon(new Unicode11Addon());
    terminal.unicode.activeVersion = "11";
    terminal.attachCustomKeyEventHandler((event) => handleTerminalKey(terminal, event));
    terminal.open(host.current);
    fit.fit();

    const observer = new ResizeObserver(() => fit.fit());
    observer.observe(host.current);
    const detach = onOpen(terminal);
    return () => {
      detach();
      observer.disconnect();
      terminal.dispose();
    };
  }, []);

  return (
    <div className="terminal-frame">
      <div ref={host} />
    </div>
  );
}

function copyLink(link: string): void {
  void navigator.clipboard.writeText(link).then(() => toast("Link copied"));
}
