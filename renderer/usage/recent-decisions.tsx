import "./recent-decisions.css";
import type { ReactNode } from "react";
import { EntryIcon } from "../activity/entry-icon.tsx";
import { showPage } from "../app/navigation.ts";
import { useQuery } from "../data/use-query.ts";
import { Button } from "../ui/button.tsx";
import { Ago } from "../ui/time.tsx";

export function RecentDecisions(): ReactNode {
  const query = useQuery("activity_list", {
    kinds: ["launch", "firing", "move"],
    limit: 6,
    withTraces: false,
  });
  const entries = query.data?.entries;

  return (
    <div className="decisions">
      <div className="row">
        <h3 className="grow">Last decisions</h3>
        <Button variant="ghost" size="small" onPress={() => showPage("activity")}>
          See all
        </Button>
      </div>
      {entries?.length === 0 ? (
        <p className="hint">No launch has passed through yet.</p>
      ) : (
        <ul>
          {entries?.map((entry) => (
            <li key={entry.id} className="decision">
              <EntryIcon entry={entry} />
              <p className="grow clamp" title={entry.summary}>
                {entry.summary}
              </p>
              <span className="hint">
                <Ago at={entry.at} />
              </span>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
