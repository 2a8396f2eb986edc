import "./batches.css";
import { Layers, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useFirstScreen } from "../data/use-first-screen.ts";
import { useQuery } from "../data/use-query.ts";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { Page } from "../ui/page.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { BatchCard } from "./batch-card.tsx";
import { BatchForm } from "./batch-form.tsx";
import { BudgetsSection } from "./budgets-section.tsx";
import { LedgerSection } from "./ledger-section.tsx";

export default function BatchesPage(): ReactNode {
  const [isAdding, setAdding] = useState(false);
  const list = useQuery("batch_list", {});
  const shown = useFirstScreen(list.data?.batches ?? [], 8);

  return (
    <Page
      title="Batches"
      tools={
        <Button variant="primary" icon={Plus} onPress={() => setAdding(true)}>
          New batch
        </Button>
      }
    >
      <Loaded query={list}>
        {({ batches }) => (
          <>
            <div className="stack">
              {shown.map((batch) => (
                <BatchCard key={batch.job} batch={batch} />
              ))}
              {batches.length === 0 && (
                <Card>
                  <Empty icon={Layers} title="No batches yet">
                    A batch puts each row of a file to a model, and says before it starts how much
                    of that your quota allows. Those started with <code>spillway batch run</code>{" "}
                    show here too.
                  </Empty>
                </Card>
              )}
            </div>
            <BudgetsSection />
            <LedgerSection />
          </>
        )}
      </Loaded>
      {isAdding && <BatchForm onClose={() => setAdding(false)} />}
    </Page>
  );
}
