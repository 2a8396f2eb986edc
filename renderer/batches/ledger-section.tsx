import { sumBy } from "es-toolkit";
import { type ReactNode, useState } from "react";
import { countOf, formatCount } from "#shared/admission/words.ts";
import type { LedgerEntry, Spend } from "#shared/operations/ledger.ts";
import type { Output } from "#shared/operations/table.ts";
import { formatDay, formatInstant } from "#shared/time.ts";
import { useQuery } from "../data/use-query.ts";
import { Badge } from "../ui/badge.tsx";
import { Card, Section } from "../ui/card.tsx";
import { Select } from "../ui/select.tsx";
import { Loaded } from "../ui/states.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { billOf, STATUS_TONES, statusOf } from "./attempt.ts";
import { LedgerFiles } from "./ledger-files.tsx";
import { Legend, type Share } from "./shares.tsx";

type Summary = Output<"ledger_summary">;
type Day = Summary["days"][number];

const DAYS = 14;

const oneLine = (text: string): ReactNode => (
  <span className="ledger-name truncate" title={text}>
    {text}
  </span>
);

const COLUMNS: Column<LedgerEntry>[] = [
  {
    title: "When",
    cell: ({ at }) => <span className="soft ledger-time">{formatInstant(Date.parse(at))}</span>,
  },
  { title: "Job", cell: ({ job }) => oneLine(job) },
  { title: "Item", cell: ({ key }) => key !== null && oneLine(key) },
  { title: "Paid from", cell: ({ budget, account, provider }) => budget ?? account ?? provider },
  {
    title: "Status",
    cell: (entry) =>
      entry.status === "ok" ? (
        <span className="hint">ok</span>
      ) : (
        <Badge tone={STATUS_TONES[statusOf(entry)]}>{statusOf(entry)}</Badge>
      ),
  },
  { title: "Tokens", align: "end", cell: billOf },
];

export function LedgerSection(): ReactNode {
  const names = useQuery("budgets_list", {}).data?.budgets.map(({ name }) => name) ?? [];
  const [chosen, setChosen] = useState<string | null>(null);
  const budget = names.find((name) => name === chosen);
  const summary = useQuery("ledger_summary", { budget, days: DAYS, limit: 12 });
  const options = [
    { value: null, label: "All spend" },
    ...names.map((name) => ({ value: name, label: name })),
  ];

  return (
    <Section
      title="Ledger"
      detail="Every attempt is billed, whether or not it gave a result."
      tools={
        <>
          <LedgerFiles budget={budget} />
          {names.length > 0 && (
            <Select
              label="Spend shown"
              hideLabel
              options={options}
              value={budget ?? null}
              onChange={setChosen}
            />
          )}
        </>
      }
    >
      <Loaded query={summary}>
        {({ entries, ...spend }) => (
          <>
            <Card>
              {spend.total.attempts > 0 ? (
                <SpendChart {...spend} />
              ) : (
                <p className="hint">Nothing was spent in the last {DAYS} days.</p>
              )}
            </Card>
            {entries.length > 0 && (
              <Card isList>
                <Table
                  label="Latest attempts"
                  columns={COLUMNS}
                  items={entries}
                  keyOf={({ id }) => id}
                />
              </Card>
            )}
          </>
        )}
      </Loaded>
    </Section>
  );
}

function sharesOf({ ok, retry, failed, inFlight }: Spend): Share[] {
  const counts = [
    ["ok", ok],
    ["retry", retry],
    ["failed", failed],
    ["in flight", inFlight],
  ] as const;
  return counts
    .filter(([label, count]) => count > 0 || label !== "in flight")
    .map(([label, count]) => ({ label, count, tone: STATUS_TONES[label] }));
}

const tokensOn = (spend: Spend): number => sumBy(sharesOf(spend), ({ count }) => count);
const nameOf = ({ start }: Day): string => formatDay(Date.parse(start));

function SpendChart({ days, total }: Omit<Summary, "entries">): ReactNode {
  const most = Math.max(1, ...days.map(tokensOn));
  const describe = (day: Day): string =>
    `${nameOf(day)}: ${sharesOf(day)
      .map(({ label, count }) => `${formatCount(count)} ${label}`)
      .join(", ")}`;

  return (
    <>
      <div className="row batch-foot">
        <strong>
          {countOf(tokensOn(total), "token")} in {DAYS} days{" "}
          <span className="hint">· at most {formatCount(most)} a day</span>
        </strong>
        <Legend shares={sharesOf(total)} />
      </div>
      <div
        className="spend-chart"
        // oxlint-disable-next-line jsx-a11y/prefer-tag-over-role -- it is drawn, not loaded
        role="img"
        aria-label={`Tokens by day. ${days.map(describe).join(". ")}`}
      >
        {days.map((day) => (
          <div
            key={day.start}
            title={describe(day)}
            style={{ height: `${(tokensOn(day) / most) * 100}%` }}
          >
            {sharesOf(day).map(
              ({ label, count, tone }) =>
                count > 0 && <span key={label} data-tone={tone} style={{ flex: count }} />,
            )}
          </div>
        ))}
      </div>
      <div className="row batch-foot hint">
        <span>{days[0] && nameOf(days[0])}</span>
        <span>Today</span>
      </div>
    </>
  );
}
