import { groupBy } from "es-toolkit";
import type { ReactNode } from "react";
import type { ActivityEntry } from "#shared/operations/activity.ts";
import type { Catalog } from "#shared/quota/provider.ts";
import { useFirstScreen } from "../data/use-first-screen.ts";
import { useNow } from "../data/use-now.ts";
import { Card, Section } from "../ui/card.tsx";
import { ActivityRow } from "./activity-row.tsx";
import { dayLabel } from "./words.ts";

export function Days({
  entries,
  catalog,
}: {
  entries: ActivityEntry[];
  catalog: Catalog;
}): ReactNode {
  const now = useNow(60_000);
  const days = groupBy(useFirstScreen(entries, 24), ({ at }) => dayLabel(Date.parse(at), now));

  return Object.entries(days).map(([day, ofDay]) => (
    <Section key={day} title={day}>
      <Card isList>
        {ofDay.map((entry) => (
          <ActivityRow key={entry.id} entry={entry} catalog={catalog} />
        ))}
      </Card>
    </Section>
  ));
}
