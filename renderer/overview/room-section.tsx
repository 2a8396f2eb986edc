import { ArrowRight, Ban, CornerUpRight } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "react-aria-components";
import type { Landing } from "#shared/operations/launches.ts";
import type { AccountUsage } from "#shared/operations/usage.ts";
import { bindingGauge } from "#shared/quota/binding.ts";
import { formatPercent } from "#shared/quota/words.ts";
import { showOverlay } from "../app/navigation.ts";
import { useQuery } from "../data/use-query.ts";
import { Bar } from "../ui/bar.tsx";
import { Section } from "../ui/card.tsx";
import { ProviderSign } from "../ui/provider-sign.tsx";
import { Countdown } from "../ui/time.tsx";
import { marksOf } from "../usage/gauge-row.tsx";
import { hasStarted, toneOfGauge } from "../usage/levels.ts";
import { StatusBadge } from "../usage/status-badge.tsx";

export function RoomSection({ accounts }: { accounts: AccountUsage[] }): ReactNode {
  const landings = useQuery("launch_landings", {}).data?.landings ?? [];
  const shimmed = useQuery("shims_status", {}).data?.commands;
  const canStart = ({ outcome, accountId }: Landing): boolean =>
    outcome !== "unchanged" ||
    !accounts.some(({ id, status }) => id === accountId && status === "signed-out");
  return (
    <Section title="Where you can work now">
      <ul className="rooms" aria-label="Accounts">
        {accounts.map((account) => (
          <li key={account.id}>
            <Room account={account} />
          </li>
        ))}
      </ul>
      {shimmed && landings.length > 0 && (
        <ul className="landings" aria-label="Where a command would start">
          {landings.filter(canStart).map((landing) => (
            <LandingLine
              key={landing.command}
              landing={landing}
              hasShim={shimmed.includes(landing.command)}
            />
          ))}
        </ul>
      )}
    </Section>
  );
}

function Room({ account }: { account: AccountUsage }): ReactNode {
  const { provider, providerName, label, gauges, status, refusal, failure } = account;
  const binding = bindingGauge(gauges);
  const gauge = binding && hasStarted(binding) ? binding : undefined;
  const tone = refusal ? "red" : gauge && toneOfGauge(gauge);

  return (
    <Button
      className="room"
      data-tone={tone}
      onPress={() => showOverlay({ kind: "usage", provider })}
    >
      <span className="row">
        <ProviderSign name={providerName} />
        <span className="grow room-name" title={label}>
          <strong className="truncate">{providerName}</strong>{" "}
          <span className="hint truncate">{label}</span>
        </span>
        {gauge ? (
          <strong className="room-figure">{formatPercent(gauge.usedPercent)}</strong>
        ) : (
          status !== "no-reading" && <StatusBadge account={account} />
        )}
      </span>
      <Bar
        label={`${gauge?.label} used`}
        percent={gauge?.usedPercent ?? null}
        tone={tone}
        isHatched={status !== "ok"}
        marks={gauge && marksOf(gauge)}
      />
      <span className="row hint">
        <span className="grow truncate" title={refusal ?? failure?.message}>
          {(refusal && `Refuses work: ${refusal}`) ??
            gauge?.label ??
            (binding ? "Not started" : (failure?.message ?? whyNoGauge(account)))}
          {gauge && status !== "ok" && (status === "stale" ? ", stale" : ", signed out")}
        </span>
        {gauge?.resetsAt && (
          <span>
            resets in <Countdown to={gauge.resetsAt} />
          </span>
        )}
      </span>
    </Button>
  );
}

function whyNoGauge({ mayBill, readAt }: AccountUsage): string {
  if (mayBill) return "Work may be billed";
  return readAt ? "Usage unknown" : "Reading…";
}

const LOOKS = {
  unchanged: { Icon: ArrowRight, tone: "neutral" },
  changed: { Icon: CornerUpRight, tone: "amber" },
  blocked: { Icon: Ban, tone: "red" },
} as const;

function LandingLine({ landing, hasShim }: { landing: Landing; hasShim: boolean }): ReactNode {
  const { command, outcome, where, summary } = landing;
  const { Icon, tone } = LOOKS[outcome];
  const isRuled = outcome !== "unchanged";
  return (
    <li className="row landing" data-tone={tone} title={summary}>
      {/* With no shim, the bare command never meets a rule. */}
      <code>{isRuled && !hasShim ? `spillway run -- ${command}` : command}</code>
      <Icon className="toned" />
      <span className={isRuled ? "toned truncate" : "soft truncate"}>
        {outcome === "blocked" ? "is blocked" : `starts on ${where}`}
        {landing.retryAt && outcome === "blocked" && (
          <>
            {" for "}
            <Countdown to={landing.retryAt} />
          </>
        )}
      </span>
    </li>
  );
}
