import { uniqBy } from "es-toolkit";
import { type ReactNode, useState } from "react";
import { Button } from "react-aria-components";
import type { AccountUsage, GaugeUsage } from "#shared/operations/usage.ts";
import { describeAllowance, formatPercent } from "#shared/quota/words.ts";
import { Bar, type Mark } from "../ui/bar.tsx";
import { Countdown } from "../ui/time.tsx";
import { GaugeChart } from "./gauge-chart.tsx";
import { hasStarted, toneOfGauge } from "./levels.ts";

export function GaugeRow(props: { account: AccountUsage; gauge: GaugeUsage }): ReactNode {
  const { account, gauge } = props;
  const { label, usedPercent, resetsAt, forecast, allowance } = gauge;
  const [isOpen, setOpen] = useState(false);
  const isHeld = account.status !== "ok";
  const tone = toneOfGauge(gauge);

  return (
    <>
      <Button className="gauge" aria-expanded={isOpen} onPress={() => setOpen(!isOpen)}>
        <span className="gauge-line">
          <span className="truncate">{label}</span>
          <span
            className="gauge-forecast truncate"
            data-tone={forecast?.runsOutAt ? tone : undefined}
          >
            {forecast?.text}
          </span>
          {resetsAt && (
            <span className="hint">
              resets in <Countdown to={resetsAt} />
            </span>
          )}
          <GaugeFigure gauge={gauge} />
        </span>
        <Bar
          label={label}
          percent={hasStarted(gauge) ? usedPercent : null}
          tone={tone}
          isHatched={isHeld}
          marks={marksOf(gauge)}
        />
        {allowance && <span className="gauge-allowance hint">{describeAllowance(allowance)}</span>}
      </Button>
      {isOpen && <GaugeChart accountId={account.id} gauge={gauge} />}
    </>
  );
}

export function GaugeFigure({ gauge }: { gauge: GaugeUsage }): ReactNode {
  if (!hasStarted(gauge)) return <span className="gauge-figure hint">Not started</span>;
  return (
    <span className="gauge-figure" data-tone={toneOfGauge(gauge)}>
      <strong>{formatPercent(gauge.usedPercent)} used</strong>
    </span>
  );
}

export function marksOf({ pacePercent, thresholds }: GaugeUsage): Mark[] {
  const markers = uniqBy(thresholds, ({ percent }) => percent).map(({ title, percent }): Mark => ({
    kind: "marker",
    percent,
    title: `${title}: ${percent}%`,
  }));
  if (pacePercent === null) return markers;

  const title = `Even pace: ${formatPercent(pacePercent)} by now`;
  return [...markers, { kind: "tick", percent: pacePercent, title }];
}
