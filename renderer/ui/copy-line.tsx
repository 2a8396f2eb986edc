import "./copy-line.css";
import { Copy } from "lucide-react";
import type { ReactNode } from "react";
import { messageOf } from "#shared/operations/errors.ts";
import { IconButton } from "./button.tsx";
import { toast } from "./toast.tsx";

/** A command or an address, with a button that copies it. */
export function CopyLine({ text, label = "Copy" }: { text: string; label?: string }): ReactNode {
  const copy = (): void =>
    void navigator.clipboard.writeText(text).then(
      () => toast("Copied"),
      (error: unknown) => toast(messageOf(error), { tone: "red" }),
    );

  return (
    <div className="copy-line">
      <code className="grow">{text}</code>
      <IconButton icon={Copy} label={label} onPress={copy} />
    </div>
  );
}
