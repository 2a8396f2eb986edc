import { DatabaseZap } from "lucide-react";
import type { ReactNode } from "react";
import { act } from "../data/act.ts";
import { Button } from "../ui/button.tsx";
import { Empty } from "../ui/states.tsx";

export function StoreFailure({ message }: { message: string }): ReactNode {
  return (
    <main className="store-failure">
      <Empty
        icon={DatabaseZap}
        tone="red"
        title="Spillway cannot open its data"
        actions={
          <>
            <Button onPress={() => void act("desktop_show_data_folder", {})}>
              Show the data folder
            </Button>
            <Button variant="primary" onPress={() => void act("desktop_reopen_store", {})}>
              Try again
            </Button>
          </>
        }
      >
        <div className="stack">
          <p>{message}</p>
          <p>Until then, agents that you start by hand still launch, with no rules applied.</p>
        </div>
      </Empty>
    </main>
  );
}
