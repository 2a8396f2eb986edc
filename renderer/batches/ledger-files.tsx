import { Download, Upload } from "lucide-react";
import type { ReactNode } from "react";
import { describeImport } from "#shared/admission/batch-words.ts";
import { act } from "../data/act.ts";
import { Button } from "../ui/button.tsx";
import { choosePath } from "../ui/choose-path.tsx";
import { toast } from "../ui/toast.tsx";

/** Export of the spend that is shown, and import into the budget that is shown. */
export function LedgerFiles({ budget }: { budget: string | undefined }): ReactNode {
  async function importFile(into: string): Promise<void> {
    const file = await choosePath({ kind: "file", title: `Import into ${into}` });
    const imported = file && (await act("ledger_import", { file, budget: into }));
    if (imported) toast(describeImport(imported));
  }

  async function exportFile(): Promise<void> {
    const file = await choosePath({
      kind: "save",
      title: "Export the ledger",
      defaultPath: "ledger.jsonl",
    });
    if (file && (await act("ledger_save", { file, budget }))) toast("Exported");
  }

  return (
    <>
      {budget !== undefined && (
        <Button size="small" icon={Upload} onPress={() => void importFile(budget)}>
          Import…
        </Button>
      )}
      <Button size="small" icon={Download} onPress={() => void exportFile()}>
        Export…
      </Button>
    </>
  );
}
