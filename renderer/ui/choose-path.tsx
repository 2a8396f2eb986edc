import type { ReactNode } from "react";
import { act } from "../data/act.ts";
import type { Input } from "../data/transport.ts";
import { Button } from "./button.tsx";

type Request = Input<"desktop_choose_path">;

/** In the system's own dialog. Null when that is cancelled. */
export async function choosePath(request: Request): Promise<string | null> {
  return (await act("desktop_choose_path", request))?.path ?? null;
}

/** Stands beside a field into which a path can be typed. */
export function ChooseButton({
  onChoose,
  ...request
}: Request & { onChoose: (path: string) => void }): ReactNode {
  return (
    <Button onPress={() => void choosePath(request).then((path) => path && onChoose(path))}>
      Choose…
    </Button>
  );
}
