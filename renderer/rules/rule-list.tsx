import "./rule-list.css";
import type { ReactNode } from "react";
import {
  DropIndicator,
  GridList,
  GridListItem,
  ListLayout,
  useDragAndDrop,
  Virtualizer,
} from "react-aria-components";
import type { RuleListing } from "#shared/operations/rules.ts";
import type { Catalog } from "#shared/quota/provider.ts";
import type { Rule } from "#shared/rules/rule.ts";
import { act } from "../data/act.ts";
import { useFirstScreen } from "../data/use-first-screen.ts";
import { positionAfterDrop } from "./drop-position.ts";
import { RuleRow } from "./rule-row.tsx";

const FIRST_SCREEN = 7;
/** The padding leaves room for the drop marker above the first rule and under the last. */
const LAYOUT = { estimatedRowSize: 86, gap: 8, padding: 5 };

interface RuleListProps {
  rules: readonly RuleListing[];
  catalog: Catalog;
  onEdit: (rule: Rule) => void;
}

export function RuleList({ rules, catalog, onEdit }: RuleListProps): ReactNode {
  const shown = useFirstScreen(rules, FIRST_SCREEN);
  const ids = rules.map(({ id }) => id);
  const titleOf = (id: unknown): string => rules.find((rule) => rule.id === id)?.title ?? "";

  const { dragAndDropHooks } = useDragAndDrop({
    isDisabled: ids.length < 2,
    getItems: (keys) => [...keys].map((id) => ({ "text/plain": titleOf(id) })),
    renderDragPreview: ([item]) => <div className="rule-in-hand">{item?.["text/plain"]}</div>,
    renderDropIndicator: (target) => <DropIndicator target={target} className="rule-drop" />,
    onReorder({ keys: [moved], target }) {
      const ruleId = String(moved);
      const position = positionAfterDrop(ids, ruleId, String(target.key), target.dropPosition);
      void act("quota_rules_save", { ruleId, position });
    },
  });

  return (
    // Only the rows in view are drawn: a hundred take a third of a second at every change.
    <Virtualizer layout={ListLayout} layoutOptions={LAYOUT} shouldObserveItemSize>
      <GridList className="rule-list" aria-label="Rules" dragAndDropHooks={dragAndDropHooks}>
        {shown.map((rule) => (
          <GridListItem key={rule.id} id={rule.id} textValue={rule.title} className="rule">
            <RuleRow rule={rule} catalog={catalog} ids={ids} onEdit={onEdit} />
          </GridListItem>
        ))}
      </GridList>
    </Virtualizer>
  );
}
