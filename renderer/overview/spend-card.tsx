import "./spend.css";
import { ChartArea, EyeOff } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import type { SpendReading } from "#shared/operations/spend.ts";
import type { AccountUsage, GaugeUsage } from "#shared/operations/usage.ts";
import { bindingGauge } from "#shared/quota/binding.ts";
import { counted, WINDOW_LABELS } from "#shared/quota/words.ts";
import { describeShare, type Grouping } from "#shared/spend/words.ts";
import { MINUTE } from "#shared/time.ts";
import { callQuietly } from "../data/act.ts";
import type { Output } from "../data/transport.ts";
import { afterFirstScreen } from "../data/use-first-screen.ts";
import { useQuery } from "../data/use-query.ts";
import { Bar } from "../ui/bar.tsx";
import { Card } from "../ui/card.tsx";
import { optionsOf, Select } from "../ui/select.tsx";
import { Callout, Empty, Loaded } from "../ui/states.tsx";
import { Segmented } from "../ui/toggles.tsx";
import { GaugeChart } from "../usage/gauge-chart.tsx";
import { fullestOf, gaugesInUse } from "../usage/levels.ts";
import { RANKED_ROWS, SpendTable, stackOf } from "./spend-table.tsx";

const GROUPINGS = optionsOf({ project: "Project", model: "Model", conversation: "Conversation" });
const MORE_ROWS = 20;

/** What used one account's gauge in its current window. The phone shows it too. */
export function SpendCard({ accounts }: { accounts: AccountUsage[] }): ReactNode {
  useFreshCounts();
  return (
    <Card isList label="What used it">
      <Loaded query={useQuery("spend_status", {})}>
        {(reading) => {
          const countable = accounts.filter(({ provider }) => reading.providers.includes(provider));
          const [first] = countable;
          return first ? (
            <Chooser
              accounts={countable}
              first={fullestOf(countable)?.account ?? first}
              reading={reading}
            />
          ) : (
            <Empty icon={ChartArea} title="Nothing to count">
              The files of your CLIs do not tell what each reply cost.
            </Empty>
          );
        }}
      </Loaded>
    </Card>
  );
}

/** New replies are looked for more often while someone looks at them. */
function useFreshCounts(): void {
  useEffect(() => {
    const refresh = (): void => {
      if (!document.hidden) callQuietly("spend_refresh", {});
    };
    const callOff = afterFirstScreen(refresh);
    const timer = setInterval(refresh, 2 * MINUTE);
    addEventListener("focus", refresh);
    return () => {
      callOff();
      clearInterval(timer);
      removeEventListener("focus", refresh);
    };
  }, []);
}

function Chooser(props: {
  accounts: AccountUsage[];
  first: AccountUsage;
  reading: SpendReading;
}): ReactNode {
  const { accounts, first, reading } = props;
  const [accountId, setAccountId] = useState(first.id);
  const [gaugeLabel, setGaugeLabel] = useState<string>();

  const account = accounts.find(({ id }) => id === accountId) ?? first;
  const gauges = gaugesInUse(account);
  const gauge = gauges.find(({ label }) => label === gaugeLabel) ?? bindingGauge(gauges);

  return (
    <>
      <div className="spend-tools">
        <Select
          label="Account"
          hideLabel
          value={account.id}
          onChange={setAccountId}
          options={accounts.map(({ id, providerName, label }) => ({
            value: id,
            label: `${providerName} · ${label}`,
          }))}
        />
        {gauge && (
          <Segmented
            label="Gauge"
            value={gauge.label}
            onChange={setGaugeLabel}
            options={gauges.map(({ label }) => ({ value: label, label }))}
          />
        )}
      </div>
      {reading.progress === null ? (
        <Counted accountId={account.id} gauge={gauge} />
      ) : (
        <FirstRead progress={reading.progress} />
      )}
    </>
  );
}

/** Figures from half of the files would put the rest of the gauge down to "elsewhere". */
function FirstRead({ progress }: { progress: number }): ReactNode {
  return (
    <div className="first-read">
      <Empty
        icon={ChartArea}
        title={`Reading your conversations, ${Math.floor(progress * 100)}%`}
        actions={<Bar label="Read so far" percent={progress * 100} />}
      >
        Spillway keeps counts, times, models and folders, and no text. After this it reads only what
        is new.
      </Empty>
    </div>
  );
}

function Counted({ accountId, gauge }: Pick<BreakdownProps, "accountId" | "gauge">): ReactNode {
  const [by, setBy] = useState<Grouping>("project");
  const [limit, setLimit] = useState(RANKED_ROWS);
  const question = { accountId, window: gauge?.window, pool: gauge?.pool, by, limit };
  return (
    <Loaded query={useQuery("spend_curve", question)}>
      {(curve) => (
        <Breakdown
          accountId={accountId}
          gauge={gauge}
          curve={curve}
          onMore={() => setLimit(limit + MORE_ROWS)}
        >
          <Segmented<Grouping> label="By" value={by} onChange={setBy} options={GROUPINGS} />
        </Breakdown>
      )}
    </Loaded>
  );
}

interface BreakdownProps {
  accountId: string;
  gauge: GaugeUsage | undefined;
  curve: Output<"spend_curve">;
  onMore: () => void;
  /** The control that chooses what a row is. */
  children: ReactNode;
}

function Breakdown({ accountId, gauge, curve, onMore, children }: BreakdownProps): ReactNode {
  const [chosen, setChosen] = useState<string>();
  const { enabled, unread } = curve.reading;
  if (!enabled)
    return (
      <Empty icon={EyeOff} title="Tokens are not being counted">
        Switch it on in the app's Settings, under Token counts.
      </Empty>
    );

  return (
    <div className="breakdown">
      {gauge && (
        <GaugeChart
          accountId={accountId}
          gauge={gauge}
          stack={{ ...stackOf(curve), chosen }}
          height={140}
        />
      )}
      <div className="spend-tools">
        <Headline curve={curve} />
        {children}
      </div>
      <SpendTable curve={curve} onPoint={setChosen} onMore={onMore} />
      {unread.count > 0 && (
        <Callout tone="amber">
          {counted(unread.count, "file")} could not be read in full. The app's Settings name them,
          under Token counts.
        </Callout>
      )}
    </div>
  );
}

function Headline({ curve: { rows, gauges } }: Pick<BreakdownProps, "curve">): ReactNode {
  const [top] = rows;
  const [gauge] = gauges;
  const percent = top?.shares[0]?.percent;
  return (
    <p className="soft">
      {top && gauge && percent !== undefined && (
        <>
          <strong>{top.label}</strong> took{" "}
          {describeShare(percent, `this ${WINDOW_LABELS[gauge.window].toLowerCase()}`)}
        </>
      )}
    </p>
  );
}
