import "../rules/rule-list.css";
import { ArrowUpDown, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Rule } from "#shared/rules/rule.ts";
import { ruleTitle } from "#shared/rules/sentence.ts";
import type { Draft } from "#shared/rules/templates.ts";
import type { Output } from "../data/transport.ts";
import { useFirstScreen } from "../data/use-first-screen.ts";
import { useQuery } from "../data/use-query.ts";
import { blankDraft } from "../rules/editor/edits.ts";
import { InForce } from "../rules/in-force.tsx";
import { RuleRow } from "../rules/rule-row.tsx";
import { TemplateCards } from "../rules/template-cards.tsx";
import { KeepWorking } from "../settings/accounts/keep-working.tsx";
import { Button } from "../ui/button.tsx";
import { Card, Section } from "../ui/card.tsx";
import { Confirm } from "../ui/dialog.tsx";
import { Callout } from "../ui/states.tsx";
import { beginEdit, hasChanges, useKeptEdit } from "./kept-edit.ts";
import { goBack, open } from "./places.ts";
import { ReorderList } from "./reorder-list.tsx";
import { Screen, Shown } from "./screen.tsx";

function openEditor(start: Rule | Draft): void {
  beginEdit(start);
  open("editor");
}

export function RulesScreen(): ReactNode {
  const query = useQuery("quota_rules_list", {});
  const unsaved = useKeptEdit(({ edit }) => (edit && hasChanges(edit) ? edit : null));
  const [wanted, setWanted] = useState<Rule | Draft | null>(null);
  const [isReordering, setReordering] = useState(false);
  const edit = (start: Rule | Draft): void => (unsaved ? setWanted(start) : openEditor(start));
  const { data } = query;

  const foot = isReordering ? (
    <Button variant="primary" onPress={() => setReordering(false)}>
      Done
    </Button>
  ) : (
    data && (
      <>
        {data.rules.length > 1 && (
          <Button icon={ArrowUpDown} onPress={() => setReordering(true)}>
            Reorder
          </Button>
        )}
        <Button variant="primary" icon={Plus} onPress={() => edit(blankDraft(data.providers))}>
          New rule
        </Button>
      </>
    )
  );

  return (
    <Screen
      title="Quota rules"
      onBack={goBack}
      tools={data && <InForce rules={data.rules} />}
      foot={foot && <div className="columns">{foot}</div>}
    >
      <Shown query={query}>
        {({ rules, providers }) => (
          <>
            {unsaved && (
              <Callout
                tone="amber"
                action={
                  <Button size="small" onPress={() => open("editor")}>
                    Continue
                  </Button>
                }
              >
                Your edit of “{ruleTitle(unsaved.draft, providers)}” is not saved.
              </Callout>
            )}
            <Section
              title="Your rules"
              detail={
                rules.length > 0
                  ? "The first that applies to a launch wins."
                  : "None yet. A rule watches a gauge and acts by itself."
              }
            >
              {isReordering ? (
                <ReorderList rules={rules} />
              ) : (
                <Rules rules={rules} providers={providers} onEdit={edit} />
              )}
            </Section>
            {!isReordering && (
              <>
                <Card isList>
                  <KeepWorking />
                </Card>
                <TemplateCards catalog={providers} onChoose={edit} />
              </>
            )}
          </>
        )}
      </Shown>
      {wanted && (
        <Confirm
          title="Discard your other edit?"
          confirmLabel="Discard"
          onCancel={() => setWanted(null)}
          onConfirm={() => openEditor(wanted)}
        >
          It has changes that are not saved.
        </Confirm>
      )}
    </Screen>
  );
}

interface RulesProps extends Output<"quota_rules_list"> {
  onEdit: (rule: Rule) => void;
}

function Rules({ rules, providers, onEdit }: RulesProps): ReactNode {
  const ids = rules.map(({ id }) => id);
  return (
    <ol className="rule-list" aria-label="Rules">
      {useFirstScreen(rules, 6).map((rule) => (
        <li key={rule.id} className="rule" aria-label={rule.title}>
          <RuleRow rule={rule} catalog={providers} ids={ids} onEdit={onEdit} />
        </li>
      ))}
    </ol>
  );
}
