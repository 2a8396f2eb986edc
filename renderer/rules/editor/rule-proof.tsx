import type { ReactNode, Ref } from "react";
import "./rule-proof.css";
import type { Problem } from "#shared/operations/errors.ts";
import { ruleSentence } from "#shared/rules/sentence.ts";
import { reasonBeside } from "#shared/rules/status-words.ts";
import type { Draft } from "#shared/rules/templates.ts";
import { problemWords } from "../../data/problem-words.ts";
import { useHasOpened } from "../../data/use-first-screen.ts";
import { useQuery } from "../../data/use-query.ts";
import { Button } from "../../ui/button.tsx";
import { Card } from "../../ui/card.tsx";
import { Chart } from "../../ui/chart.tsx";
import { Callout } from "../../ui/states.tsx";
import { toChartPoints } from "../../usage/gauge-chart.tsx";
import { RuleStatus } from "../rule-status.tsx";
import type { RuleEditorState } from "./use-rule-editor.ts";

const CAPTIONS_HEIGHT = 27;

interface RuleProofProps extends Pick<RuleEditorState, "editing" | "preview"> {
  /** Takes the sentence and "Right now". */
  verdictRef?: Ref<HTMLDivElement>;
  chartHeight?: number;
}

/** The rule as a sentence, what it would do now, and what it would have done last week. */
export function RuleProof(props: RuleProofProps): ReactNode {
  const { editing, preview, verdictRef, chartHeight = 72 } = props;
  const { draft, providers, warnings } = editing;
  const [problem] = preview?.problems ?? [];
  const hasOpened = useHasOpened();
  const reason = !problem && preview?.status && reasonBeside(preview.status, warnings);

  return (
    <div className="proof">
      <div ref={verdictRef} className="proof">
        <p className="proof-sentence">{ruleSentence(draft, providers)}</p>
        <output className="row proof-now">
          <strong>Right now:</strong>{" "}
          {problem && (
            <span className="toned" data-tone="amber">
              {lackWords(problem, draft)}
            </span>
          )}
          {!problem && preview?.status && (
            <>
              <RuleStatus status={preview.status} />
              <span className="hint truncate">{preview.status.detail}</span>
            </>
          )}
        </output>
      </div>
      {reason && <p className="hint">{reason}</p>}
      {warnings.map(({ kind, message }) => (
        <Callout
          key={message}
          tone="amber"
          action={kind === "source-settings" && <Accept editing={editing} />}
        >
          {message}
        </Callout>
      ))}
      {/* A replay is slow, and so is asked for once the verdict shows. */}
      {hasOpened && preview && !problem ? (
        <Replay draft={draft} height={chartHeight} />
      ) : (
        <NoReplay height={chartHeight}>
          {problem && "Complete the rule to see when it would have acted."}
        </NoReplay>
      )}
    </div>
  );
}

function Accept({ editing: { draft, setAction } }: Pick<RuleEditorState, "editing">): ReactNode {
  const { action } = draft;
  if (!("acceptTargetSettings" in action)) return null;
  return (
    <Button size="small" onPress={() => setAction({ ...action, acceptTargetSettings: true })}>
      Accept
    </Button>
  );
}

function lackWords(problem: Problem, { action }: Draft): string {
  const isUnchosen = "triggerId" in action && action.triggerId === "";
  return isUnchosen ? "Choose a trigger" : problemWords(problem);
}

function Replay({ draft, height }: { draft: Draft; height: number }): ReactNode {
  const { data, error } = useQuery("quota_rule_replay", { rule: { ...draft, name: "" } });
  if (error || !data) return <NoReplay height={height}>{error?.message}</NoReplay>;
  if (data.points.every(({ usedPercent }) => usedPercent === null)) {
    return (
      <NoReplay title={data.text} height={height}>
        Readings gather here, so you can see when a rule would have acted.
      </NoReplay>
    );
  }

  return (
    <ReplayCard title={data.text}>
      <Chart
        label={data.text}
        height={height}
        from={Date.parse(data.from)}
        to={Date.parse(data.to)}
        points={toChartPoints(data.points)}
        spans={data.spans.map(({ from, to }) => ({ from: Date.parse(from), to: Date.parse(to) }))}
        thresholds={[draft.condition.percent]}
        captions={["7 days ago", "Now"]}
      />
    </ReplayCard>
  );
}

/** As tall as the chart, so that nothing moves when that comes. */
function NoReplay(props: { title?: string; height: number; children: ReactNode }): ReactNode {
  return (
    <ReplayCard title={props.title ?? "Replay"}>
      <p className="proof-no-chart hint" style={{ height: props.height + CAPTIONS_HEIGHT }}>
        {props.children}
      </p>
    </ReplayCard>
  );
}

function ReplayCard({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <Card label="Last seven days">
      <div className="row">
        <strong className="grow">{title}</strong>
        <span className="hint">Last seven days</span>
      </div>
      {children}
    </Card>
  );
}
