import "./usage-panel.css";
import { Gauge, RefreshCw } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { closeOverlay, showOverlay, showPage } from "../app/navigation.ts";
import { act, callQuietly } from "../data/act.ts";
import { useQuery } from "../data/use-query.ts";
import { startSignIn } from "../settings/accounts/signing-in.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Boundary, Empty, Loaded } from "../ui/states.tsx";
import { AccountCards } from "./account-cards.tsx";
import { OverrideCard } from "./override-card.tsx";
import { PauseRules } from "./pause-rules.tsx";
import { QuotaManagementCard } from "./quota-management-card.tsx";
import { RecentDecisions } from "./recent-decisions.tsx";

/** Opens on the account that `provider`'s badge shows. */
export default function UsagePanel({ provider }: { provider?: string | undefined }): ReactNode {
  const usage = useQuery("usage_overview", {});
  const rules = useQuery("quota_rules_list", {}).data;
  const controls = useQuery("launch_controls", {}).data;
  useEffect(() => callQuietly("usage_refresh", { onlyIfOld: true }), []);

  return (
    <Dialog
      title="Usage"
      size="panel"
      onClose={closeOverlay}
      tools={
        <Button
          variant="ghost"
          size="small"
          icon={RefreshCw}
          onPress={() => void act("usage_refresh", {})}
        >
          Refresh all
        </Button>
      }
    >
      <Boundary>
        <div className="usage-panel">
          <section className="usage-gauges" aria-label="Gauges">
            <Loaded query={usage}>
              {({ accounts }) =>
                accounts.length === 0 ? (
                  <NoAccounts />
                ) : (
                  <AccountCards accounts={accounts} scrollTo={provider} onSignIn={startSignIn} />
                )
              }
            </Loaded>
          </section>
          {rules && controls && (
            <section className="usage-actions" aria-label="Actions">
              <OverrideCard override={controls.override} providers={rules.providers} />
              <QuotaManagementCard
                rules={rules.rules}
                onOpen={() => showOverlay({ kind: "rules" })}
              />
              <RecentDecisions />
              <PauseRules controls={controls} />
            </section>
          )}
        </div>
      </Boundary>
    </Dialog>
  );
}

function NoAccounts(): ReactNode {
  return (
    <Empty
      icon={Gauge}
      title="No account to watch yet"
      actions={<Button onPress={() => showPage("settings", "accounts")}>Manage accounts</Button>}
    >
      Sign in to an agent's CLI in your terminal, and its gauges show here by themselves.
    </Empty>
  );
}
