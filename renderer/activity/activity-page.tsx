import "./activity.css";
import { Activity, ListFilter } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { ActivityEntry } from "#shared/operations/activity.ts";
import type { Catalog } from "#shared/quota/provider.ts";
import { showOverlay, showPage } from "../app/navigation.ts";
import { useQuery } from "../data/use-query.ts";
import { Button } from "../ui/button.tsx";
import { Page } from "../ui/page.tsx";
import { optionsOf, Select } from "../ui/select.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { Days } from "./days.tsx";
import { KIND_LABELS, OUTCOME_LABELS } from "./words.ts";

const PAGE_SIZE = 100;

interface Filters {
  kind: ActivityEntry["kind"] | null;
  outcome: ActivityEntry["outcome"] | null;
  provider: string | null;
}

const NO_FILTERS: Filters = { kind: null, outcome: null, provider: null };

export default function ActivityPage(): ReactNode {
  const [filters, setFilters] = useState(NO_FILTERS);
  /** Where each page after the newest began. */
  const [cursors, setCursors] = useState<number[]>([]);
  const catalog = useQuery("quota_rules_list", {}).data?.providers ?? [];
  const { kind, outcome, provider } = filters;
  const query = useQuery("activity_list", {
    kinds: kind ? [kind] : undefined,
    outcomes: outcome ? [outcome] : undefined,
    provider: provider ?? undefined,
    beforeId: cursors.at(-1),
    limit: PAGE_SIZE + 1,
    withTraces: false,
  });

  function filter(change: Partial<Filters>): void {
    setFilters({ ...filters, ...change });
    setCursors([]);
  }

  return (
    <Page
      key={cursors.length}
      title="Activity"
      tools={<FilterBar filters={filters} catalog={catalog} onChange={filter} />}
    >
      <Loaded query={query}>
        {({ entries }) => {
          if (entries.length === 0) {
            const isFiltered = Object.values(filters).some(Boolean);
            return isFiltered ? <NoMatch onClear={() => filter(NO_FILTERS)} /> : <NothingYet />;
          }
          const last = entries.length > PAGE_SIZE ? entries[PAGE_SIZE - 1] : undefined;
          return (
            <>
              <Days entries={entries.slice(0, PAGE_SIZE)} catalog={catalog} />
              <div className="row">
                <p className="hint grow">Prompts are never recorded.</p>
                {cursors.length > 0 && (
                  <Button onPress={() => setCursors(cursors.slice(0, -1))}>Newer</Button>
                )}
                {last && <Button onPress={() => setCursors([...cursors, last.id])}>Older</Button>}
              </div>
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}

interface FilterBarProps {
  filters: Filters;
  catalog: Catalog;
  onChange: (change: Partial<Filters>) => void;
}

function FilterBar({ filters, catalog, onChange }: FilterBarProps): ReactNode {
  return (
    <div className="columns activity-filters">
      <Select
        label="Kind"
        hideLabel
        value={filters.kind}
        onChange={(kind) => onChange({ kind })}
        options={[{ value: null, label: "Everything" }, ...optionsOf(KIND_LABELS)]}
      />
      <Select
        label="Outcome"
        hideLabel
        value={filters.outcome}
        onChange={(outcome) => onChange({ outcome })}
        options={[{ value: null, label: "Any outcome" }, ...optionsOf(OUTCOME_LABELS)]}
      />
      <Select
        label="Provider"
        hideLabel
        value={filters.provider}
        onChange={(provider) => onChange({ provider })}
        options={[
          { value: null, label: "All providers" },
          ...catalog.map(({ id, name }) => ({ value: id, label: name })),
        ]}
      />
    </div>
  );
}

function NothingYet(): ReactNode {
  return (
    <Empty
      icon={Activity}
      title="Nothing has been decided yet"
      actions={
        <>
          <Button onPress={() => showPage("settings", "terminal")}>Set up my terminal</Button>
          <Button variant="primary" onPress={() => showOverlay({ kind: "rules" })}>
            Make a rule
          </Button>
        </>
      }
    >
      Each launch that passes through Spillway shows here, with every rule's verdict and the reading
      behind it. Prompts are never recorded.
    </Empty>
  );
}

function NoMatch({ onClear }: { onClear: () => void }): ReactNode {
  return (
    <Empty
      icon={ListFilter}
      title="Nothing matches these filters"
      actions={<Button onPress={onClear}>Clear filters</Button>}
    />
  );
}
