import { CircleAlert, Info, ShieldCheck, TriangleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button as PlainButton } from "react-aria-components";
import type { Check } from "#shared/operations/setup.ts";
import { useAction } from "../data/act.ts";
import { useFirstScreen } from "../data/use-first-screen.ts";
import { KeepWorking } from "../settings/accounts/keep-working.tsx";
import { Badge, IconTile } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { Card, Row, Section } from "../ui/card.tsx";
import { ErrorCallout, Loading } from "../ui/states.tsx";
import { bugReportAction } from "../usage/bug-report.tsx";
import type { Gap } from "./gaps.ts";

const TITLE = "Am I covered?";
const ICONS = { amber: TriangleAlert, red: CircleAlert };

/** The answer in the title bar, since the section itself may be out of view. */
export function CoverBadge({ gaps }: { gaps: Gap[] }): ReactNode {
  const tone = gaps[0]?.tone;
  const show = (): void => document.querySelector(".cover")?.scrollIntoView({ behavior: "smooth" });
  return (
    <PlainButton className="cover-badge" onPress={show}>
      <Badge tone={tone ?? "calm"} icon={tone ? ICONS[tone] : ShieldCheck}>
        {tone ? `${gaps.length} to fix` : "Covered"}
      </Badge>
    </PlainButton>
  );
}

export function CoverSection({ gaps }: { gaps: Gap[] | undefined }): ReactNode {
  // Not a query: it starts the CLIs.
  const doctor = useAction("doctor");
  const [checks, setChecks] = useState<Check[]>();
  const findings = (checks ?? []).flatMap(({ level, subject, message, accountToReport }): Gap[] =>
    level === "ok" || level === "note"
      ? []
      : [
          {
            title: subject,
            detail: message,
            tone: level === "problem" ? "red" : "amber",
            fix: accountToReport ? bugReportAction(accountToReport) : undefined,
          },
        ],
  );
  const notes = (checks ?? []).filter(({ level }) => level === "note");
  const all = gaps && [...gaps, ...findings];
  const shown = useFirstScreen(all ?? [], 3);

  return (
    <div className="cover">
      <Section
        title={TITLE}
        tools={
          <Button
            size="small"
            variant="ghost"
            isPending={doctor.isPending}
            onPress={() => void doctor.run({}).then((report) => setChecks(report?.checks))}
          >
            Check everything
          </Button>
        }
      >
        <ErrorCallout error={doctor.error} />
        <Card isList label={TITLE}>
          {!all && <Loading />}
          {shown.map((gap) => (
            <GapRow key={gap.title + gap.detail} gap={gap} />
          ))}
          {all?.length === 0 && (
            <Row
              lead={<IconTile icon={ShieldCheck} tone="calm" />}
              title="Your rules can act"
              detail={
                checks
                  ? `All ${checks.length - notes.length} checks passed.`
                  : "They reach your terminal, and their gauges are being read."
              }
            />
          )}
          {notes.map(({ subject, message }) => (
            <Row key={subject} lead={<IconTile icon={Info} />} title={subject} detail={message} />
          ))}
          <KeepWorking />
        </Card>
      </Section>
    </div>
  );
}

function GapRow({ gap: { title, detail, tone, fix } }: { gap: Gap }): ReactNode {
  return (
    <Row lead={<IconTile icon={ICONS[tone]} tone={tone} />} title={title} detail={detail}>
      {fix && (
        <Button size="small" onPress={() => void fix.run()}>
          {fix.label}
        </Button>
      )}
    </Row>
  );
}
