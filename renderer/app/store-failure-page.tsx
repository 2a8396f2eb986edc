import { DatabaseZap } from "lucide-react";
import type { ReactNode } from "react";
import type { StoreFailure } from "#shared/operations/desktop.ts";
import { counted } from "#shared/quota/words.ts";
import { act } from "../data/act.ts";
import { Button } from "../ui/button.tsx";
import { Empty } from "../ui/states.tsx";
import { toast } from "../ui/toast.tsx";

async function recover(): Promise<void> {
  const recovery = await act("desktop_recover_store", {});
  if (!recovery) return;
  toast(`Recovered ${counted(recovery.rules, "rule")}. The old file is ${recovery.keptAs}.`);
}

export function StoreFailurePage({ message, isDamaged }: StoreFailure): ReactNode {
  return (
    <main className="store-failure">
      <h1 className="store-failure-title">Spillway</h1>
      <Empty
        icon={DatabaseZap}
        tone="red"
        title="The stored data cannot be opened"
        actions={
          <>
            <Button onPress={() => void act("desktop_show_data_folder", {})}>
              Show the data folder
            </Button>
            <Button onPress={() => void act("desktop_reopen_store", {})}>Try again</Button>
            {isDamaged && (
              <Button variant="primary" onPress={() => void recover()}>
                Recover
              </Button>
            )}
          </>
        }
      >
        <div className="stack">
          <p>{message}</p>
          {isDamaged && <p>Recover keeps this file aside, and saves all that can still be read.</p>}
          <p>Until then, agents that you start by hand still launch, with no rules applied.</p>
        </div>
      </Empty>
    </main>
  );
}
