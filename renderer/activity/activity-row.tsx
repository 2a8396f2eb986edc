import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "react-aria-components";
import { dotted } from "#shared/agents/words.ts";
import type { ActivityEntry } from "#shared/operations/activity.ts";
import type { TraceLine } from "#shared/operations/launches.ts";
import type { Catalog } from "#shared/quota/provider.ts";
import { accountName, capitalise, formatPercent } from "#shared/quota/words.ts";
import { formatClock, formatDuration, formatInstant } from "#shared/time.ts";
import { useFirstScreen } from "../data/use-first-screen.ts";
import { useQuery } from "../data/use-query.ts";
import { Badge } from "../ui/badge.tsx";
import { Bar } from "../ui/bar.tsx";
import { toneOfPercent } from "../usage/levels.ts";
import { EntryIcon } from "./entry-icon.tsx";
import { rowNote } from "./words.ts";

interface RowProps {
  entry: ActivityEntry;
  catalog: Catalog;
}

export function ActivityRow({ entry, catalog }: RowProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const { summary, at } = entry;

  return (
    <div>
      <Button className="activity-row" aria-expanded={isOpen} onPress={() => setOpen(!isOpen)}>
        <EntryIcon entry={entry} />
        <span className={isOpen ? "grow" : "grow truncate"}>{summary}</span>
        <span className="hint">{rowNote(entry)}</span>
        <time className="hint" dateTime={at}>
          {formatClock(Date.parse(at))}
        </time>
        <ChevronRight />
      </Button>
      {isOpen && <Details entry={entry} catalog={catalog} />}
    </div>
  );
}

function Details({ entry, catalog }: RowProps): ReactNode {
  const { id, at, accountId, origin, kind } = entry;
  const whole = useQuery("activity_list", { beforeId: id + 1, limit: 1 });
  const trace = whole.data?.entries.find((each) => each.id === id)?.trace;
  if (!whole.data && !whole.error) return null;

  const facts = [
    formatInstant(Date.parse(at)),
    accountId && accountName(catalog, accountId),
    kind === "launch" && origin && `${capitalise(origin)} launch`,
  ];

  return (
    <div className="activity-details">
      <p className="hint">{dotted(facts)}</p>
      {trace && trace.length > 0 && <Verdicts trace={trace} entry={entry} catalog={catalog} />}
      {trace?.length === 0 && kind === "launch" && <p className="hint">No rule was asked.</p>}
      {!trace && whole.error && <p className="hint">{whole.error.message}</p>}
    </div>
  );
}

function Verdicts({ trace, ...row }: RowProps & { trace: TraceLine[] }): ReactNode {
  return (
    <ol aria-label="Verdicts">
      {useFirstScreen(trace, 12).map((line, index) => (
        <Verdict key={index} line={line} {...row} />
      ))}
    </ol>
  );
}

function Verdict({ line, entry, catalog }: RowProps & { line: TraceLine }): ReactNode {
  const { title, text, gauge, kind } = line;
  return (
    <li className="verdict">
      <div className="grow">
        <div className="row">
          <strong className="truncate">{title}</strong>
          {kind === "met" && <Badge tone="amber">Acted</Badge>}
        </div>
        <p className="hint">{capitalise(text)}</p>
      </div>
      {gauge && (
        <div className="verdict-reading hint">
          <div className="row">
            <span className="grow truncate">
              {accountName(catalog, gauge.accountId)}, {gauge.label}
            </span>
            <strong>{formatPercent(gauge.usedPercent)}</strong>
          </div>
          <Bar
            label={gauge.label}
            percent={gauge.usedPercent}
            tone={toneOfPercent(gauge.usedPercent)}
          />
          <span>Read {formatDuration(Date.parse(entry.at) - Date.parse(gauge.readAt))} before</span>
        </div>
      )}
    </li>
  );
}
