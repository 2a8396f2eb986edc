import "../activity/activity.css";
import { Gauge, History, RefreshCw } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { Days } from "../activity/days.tsx";
import { act, callQuietly } from "../data/act.ts";
import type { Input } from "../data/transport.ts";
import { useQuery } from "../data/use-query.ts";
import { IconButton } from "../ui/button.tsx";
import { optionsOf } from "../ui/select.tsx";
import { Empty } from "../ui/states.tsx";
import { Segmented } from "../ui/toggles.tsx";
import { AccountCards } from "../usage/account-cards.tsx";
import { OverrideCard } from "../usage/override-card.tsx";
import { PauseRules } from "../usage/pause-rules.tsx";
import { QuotaManagementCard } from "../usage/quota-management-card.tsx";
import { open, switchTo } from "./places.ts";
import { PageBar, Screen, Shown } from "./screen.tsx";
import { SpendTab } from "./spend-tab.tsx";

export const DECISIONS: Input<"activity_list"> = {
  kinds: ["launch", "firing", "move", "alert"],
  withTraces: false,
};

const TABS = optionsOf({ usage: "Usage", spend: "Spend", decisions: "Decisions" });

export function ActivityScreen({ tab }: { tab: "usage" | "spend" | "decisions" }): ReactNode {
  return (
    <Screen
      title="Activity"
      tools={
        <IconButton
          icon={RefreshCw}
          label="Refresh all"
          size="normal"
          onPress={() => void act("usage_refresh", {})}
        />
      }
      foot={<PageBar current="Activity" />}
    >
      <Segmented label="Show" options={TABS} value={tab} onChange={switchTo} />
      {tab === "usage" && <Usage />}
      {tab === "spend" && <SpendTab />}
      {tab === "decisions" && <Decisions />}
    </Screen>
  );
}

function Usage(): ReactNode {
  const usage = useQuery("usage_overview", {});
  const rules = useQuery("quota_rules_list", {}).data;
  const controls = useQuery("launch_controls", {}).data;
  useEffect(() => callQuietly("usage_refresh", { onlyIfOld: true }), []);
  const override = rules && controls && (
    <OverrideCard override={controls.override} providers={rules.providers} />
  );
  const pause = controls && <PauseRules controls={controls} />;

  return (
    <Shown query={usage}>
      {({ accounts }) => (
        <>
          {controls?.override && override}
          {controls?.pausedUntil && pause}
          {rules && <QuotaManagementCard rules={rules.rules} onOpen={() => open("rules")} />}
          <section className="stack" aria-label="Gauges">
            <h2 className="unseen">Gauges</h2>
            {accounts.length > 0 ? (
              <AccountCards accounts={accounts} />
            ) : (
              <Empty icon={Gauge} title="No account to watch yet">
                Sign in to an agent's CLI on your computer, and its gauges show here.
              </Empty>
            )}
          </section>
          {!controls?.override && override}
          {!controls?.pausedUntil && pause}
        </>
      )}
    </Shown>
  );
}

function Decisions(): ReactNode {
  const catalog = useQuery("providers_list", {}).data?.providers ?? [];
  return (
    <Shown query={useQuery("activity_list", DECISIONS)}>
      {({ entries }) =>
        entries.length === 0 ? (
          <Empty icon={History} title="Nothing yet">
            Launches, firings and alerts show here as they happen.
          </Empty>
        ) : (
          <Days entries={entries} catalog={catalog} />
        )
      }
    </Shown>
  );
}
