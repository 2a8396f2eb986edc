import { omit } from "es-toolkit";
import { CalendarClock, type LucideIcon, Pencil, Play, Webhook, Zap } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Trigger } from "#shared/agents/definitions.ts";
import { isActive } from "#shared/agents/vocabulary.ts";
import { dotted, startWords } from "#shared/agents/words.ts";
import type { ProjectListing, TriggerListing } from "#shared/operations/agents.ts";
import { formatInstant } from "#shared/time.ts";
import { act } from "../data/act.ts";
import { IconTile } from "../ui/badge.tsx";
import { Button, IconButton } from "../ui/button.tsx";
import { Row } from "../ui/card.tsx";
import { Switch } from "../ui/toggles.tsx";
import { ListSection } from "./list-section.tsx";
import { RunBadge } from "./run-status.tsx";
import { TriggerDialog } from "./trigger-dialog.tsx";
import { showStarted } from "./view.ts";
import { WebhookDialog } from "./webhook-dialog.tsx";

export function TriggersSection({ project }: { project: ProjectListing }): ReactNode {
  const [editing, setEditing] = useState<TriggerListing | "new">();
  const [hook, setHook] = useState<Trigger>();
  const edited = editing === "new" ? undefined : editing;

  return (
    <>
      <ListSection
        title="Triggers"
        addLabel="New trigger"
        onAdd={project.agents.length > 0 ? () => setEditing("new") : undefined}
        whenEmpty="A trigger gives a saved agent or a team a brief: by hand, on a schedule, by a webhook or when a quota rule fires."
      >
        {project.triggers.map((trigger) => {
          const { id, name, assignee, enabled, nextRunAt, lastRun } = trigger;
          const assignees = assignee.kind === "agent" ? project.agents : project.teams;
          return (
            <Row
              key={id}
              lead={<IconTile icon={iconOf(trigger)} />}
              title={
                <>
                  {name}
                  {lastRun && <RunBadge status={lastRun.status} />}
                </>
              }
              detail={dotted([
                assignees.find((each) => each.id === assignee.id)?.name,
                startWords(trigger),
                nextRunAt && `next ${formatInstant(Date.parse(nextRunAt))}`,
              ])}
            >
              {trigger.webhook && (
                <IconButton
                  icon={Webhook}
                  label={`Webhook of ${name}`}
                  onPress={() => setHook(trigger)}
                />
              )}
              <Switch
                label={`${name} is on`}
                isSelected={enabled}
                onChange={(on) =>
                  void act("triggers_save", { ...definitionOf(trigger), enabled: on })
                }
              />
              <Button
                size="small"
                icon={Play}
                aria-label={`Run ${name}`}
                isDisabled={lastRun !== null && isActive(lastRun)}
                onPress={() => void act("triggers_run", { id }).then(showStarted)}
              >
                Run
              </Button>
              <IconButton
                icon={Pencil}
                label={`Edit ${name}`}
                onPress={() => setEditing(trigger)}
              />
            </Row>
          );
        })}
      </ListSection>
      {editing && (
        <TriggerDialog
          project={project}
          trigger={edited && definitionOf(edited)}
          onSaved={(saved) => saved.webhook && !edited?.webhook && setHook(saved)}
          onClose={() => setEditing(undefined)}
        />
      )}
      {hook && <WebhookDialog trigger={hook} onClose={() => setHook(undefined)} />}
    </>
  );
}

function definitionOf(listing: TriggerListing): Trigger {
  return omit(listing, ["scheduleText", "nextRunAt", "lastRun", "rules"]);
}

function iconOf({ schedule, webhook }: Trigger): LucideIcon {
  if (schedule) return CalendarClock;
  return webhook ? Webhook : Zap;
}
