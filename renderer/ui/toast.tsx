import "./toast.css";
import { CircleAlert, CircleCheck, X } from "lucide-react";
import type { ReactNode } from "react";
import {
  Text,
  UNSTABLE_Toast as Toast,
  UNSTABLE_ToastContent as ToastContent,
  UNSTABLE_ToastQueue as ToastQueue,
  UNSTABLE_ToastRegion as ToastRegion,
} from "react-aria-components";
import { SECOND } from "#shared/time.ts";
import { Button, IconButton } from "./button.tsx";

interface ToastOptions {
  tone?: "calm" | "red";
  action?: { label: string; run: () => void };
}

const queue = new ToastQueue<ToastOptions & { message: string }>({ maxVisibleToasts: 3 });

export function toast(message: string, options: ToastOptions = {}): void {
  const needsTime = options.action !== undefined || options.tone === "red";
  queue.add({ message, ...options }, { timeout: (needsTime ? 12 : 4) * SECOND });
}

/** Rendered once by a page's root. */
export function Toasts(): ReactNode {
  return (
    <ToastRegion queue={queue} className="toasts">
      {({ toast: shown }) => {
        const { message, tone = "calm", action } = shown.content;
        return (
          <Toast toast={shown} className="toast" data-tone={tone}>
            {tone === "red" ? <CircleAlert /> : <CircleCheck />}
            <ToastContent className="grow">
              <Text slot="title">{message}</Text>
            </ToastContent>
            {action && (
              <Button
                size="small"
                onPress={() => {
                  queue.close(shown.key);
                  action.run();
                }}
              >
                {action.label}
              </Button>
            )}
            <IconButton slot="close" icon={X} label="Dismiss" />
          </Toast>
        );
      }}
    </ToastRegion>
  );
}
