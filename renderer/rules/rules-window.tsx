import { ArrowLeft, Plus } from "lucide-react";
import type { ReactNode } from "react";
import type { Rule } from "#shared/rules/rule.ts";
import type { Draft } from "#shared/rules/templates.ts";
import { closeOverlay, showOverlay } from "../app/navigation.ts";
import { onDemand } from "../app/on-demand.tsx";
import { useQuery } from "../data/use-query.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Boundary, Loaded } from "../ui/states.tsx";
import { blankDraft } from "./editor/edits.ts";
import { RulesHome } from "./rules-home.tsx";

const RuleEditor = onDemand(() => import("./editor/rule-editor.tsx"));

type Edit = Rule | Draft | "blank";

const showList = (): void => showOverlay({ kind: "rules" });
const showEditor = (edit: Edit): void => showOverlay({ kind: "rules", edit });

export default function RulesWindow(props: { edit: Edit | undefined; visit: number }): ReactNode {
  const { edit, visit } = props;
  const query = useQuery("quota_rules_list", {});

  return (
    <Dialog
      title={titleOf(edit)}
      size="large"
      onClose={closeOverlay}
      lead={edit && <IconButton icon={ArrowLeft} label="Back to the rules" onPress={showList} />}
      tools={
        !edit && (
          <Button variant="primary" icon={Plus} onPress={() => showEditor("blank")}>
            New rule
          </Button>
        )
      }
    >
      <Boundary>
        <Loaded query={query}>
          {({ rules, providers }) =>
            edit ? (
              <RuleEditor
                key={visit}
                start={edit === "blank" ? blankDraft(providers) : edit}
                providers={providers}
                onLeave={showList}
              />
            ) : (
              <RulesHome rules={rules} providers={providers} onEdit={showEditor} />
            )
          }
        </Loaded>
      </Boundary>
    </Dialog>
  );
}

function titleOf(edit: Edit | undefined): string {
  if (!edit) return "Quota rules";
  return edit !== "blank" && "id" in edit ? "Edit rule" : "New rule";
}
