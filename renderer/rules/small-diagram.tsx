import "./small-diagram.css";
import type { ReactNode } from "react";
import type { RuleListing } from "#shared/operations/rules.ts";
import type { Catalog } from "#shared/quota/provider.ts";
import { IconTile } from "../ui/badge.tsx";
import { ProviderSign } from "../ui/provider-sign.tsx";
import {
  ACTION_ICONS,
  arrowWords,
  type BoxWords,
  nearResetWords,
  thenWords,
  watchWords,
} from "./diagram-words.ts";

/** A rule as the editor draws it, on one line. */
export function SmallDiagram({
  rule,
  catalog,
}: {
  rule: RuleListing;
  catalog: Catalog;
}): ReactNode {
  const { condition, action, sentence } = rule;
  const watch = watchWords(condition, catalog);
  const extras = [
    condition.withinMinutesOfReset && nearResetWords(condition.withinMinutesOfReset),
    condition.second && `and ${arrowWords(condition.second)}`,
  ].filter(Boolean);

  return (
    // oxlint-disable-next-line jsx-a11y/prefer-tag-over-role -- it is drawn, not loaded
    <div className="small-diagram" role="img" aria-label={sentence} title={sentence}>
      <SmallBox words={watch} icon={<ProviderSign name={watch.title} />} />
      <span className="small-arrow">
        <span className="small-arrow-words">
          <span>{arrowWords(condition)}</span>
          {extras.map((words) => (
            <span key={words} className="hint">
              {words}
            </span>
          ))}
        </span>
      </span>
      <SmallBox
        words={thenWords(rule, catalog)}
        icon={<IconTile icon={ACTION_ICONS[action.kind]} />}
      />
    </div>
  );
}

function SmallBox({ words, icon }: { words: BoxWords; icon: ReactNode }): ReactNode {
  return (
    <span className="small-box">
      {icon}
      <span className="truncate hint">
        <span className="small-box-title">{words.title}</span> {words.details.join(" · ")}
      </span>
    </span>
  );
}
