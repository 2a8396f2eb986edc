import { groupBy } from "es-toolkit";
import "./footer.css";
import { Gauge, Pause, Route, TriangleAlert, Workflow } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "react-aria-components";
import type { RuleListing } from "#shared/operations/rules.ts";
import type { AccountUsage } from "#shared/operations/usage.ts";
import { ACCOUNT_STATUS_WORDS, counted, formatPercent, statusWords } from "#shared/quota/words.ts";
import { useQuery } from "../data/use-query.ts";
import { isActing } from "../rules/in-force.tsx";
import { Dot } from "../ui/badge.tsx";
import { ProviderSign } from "../ui/provider-sign.tsx";
import { Countdown } from "../ui/time.tsx";
import { fullestOf, toneOfPercent } from "../usage/levels.ts";
import { showOverlay, toggleOverlay } from "./navigation.ts";

/** Has the browser note when a gauge is first painted, for the benchmark. */
const TIMED = { elementtiming: "gauge" };

const showUsage = (): void => showOverlay({ kind: "usage" });

export function Footer(): ReactNode {
  const accounts = useQuery("usage_overview", {}).data?.accounts;
  const rules = useQuery("quota_rules_list", {}).data?.rules;
  const controls = useQuery("launch_controls", {}).data;
  const rulesOn = (provider: string): RuleListing[] =>
    rules?.filter(({ condition }) => condition.provider === provider) ?? [];

  return (
    // The top layer keeps it usable under the Usage panel and the rules, which leave it in view.
    <footer data-react-aria-top-layer className="footer">
      <div className="footer-badges">
        {Object.entries(groupBy(accounts ?? [], ({ provider }) => provider)).map(([id, own]) => (
          <ProviderBadge key={id} provider={id} accounts={own} rules={rulesOn(id)} />
        ))}
        {accounts?.length === 0 && (
          <Button className="footer-item" onPress={showUsage}>
            <Gauge /> No accounts yet
          </Button>
        )}
      </div>
      {controls?.override && (
        <Button className="footer-item" data-tone="amber" data-filled onPress={showUsage}>
          <Route />
          <span>
            Override {controls.override.problem ? "skipped" : "on"}
            {controls.override.until && (
              <>
                , <Countdown to={controls.override.until} /> left
              </>
            )}
          </span>
        </Button>
      )}
      {controls?.pausedUntil && (
        <Button className="footer-item" data-tone="amber" data-filled onPress={showUsage}>
          <Pause />
          <span>
            Rules paused, <Countdown to={controls.pausedUntil} /> left
          </span>
        </Button>
      )}
      {rules && (
        <Button className="footer-item" onPress={() => toggleOverlay({ kind: "rules" })}>
          <Workflow /> {rules.length === 0 ? "No rules" : counted(rules.length, "rule")}
        </Button>
      )}
    </footer>
  );
}

interface ProviderBadgeProps {
  provider: string;
  accounts: AccountUsage[];
  rules: RuleListing[];
}

function ProviderBadge({ provider, accounts, rules }: ProviderBadgeProps): ReactNode {
  const gauge = fullestOf(accounts);
  const name = accounts[0]?.providerName ?? provider;
  const isOld = gauge !== undefined && gauge.account.status !== "ok";
  const signedOut = accounts.filter(({ status }) => status === "signed-out").length;
  const status =
    gauge?.account.status ?? (signedOut === accounts.length ? "signed-out" : "no-reading");
  // Few people have every plan of a provider, so only one that was read before is news.
  const lapsed = accounts.filter((each) => each.status === "signed-out" && each.readAt).length;
  const shown = accounts.find((each) => each.status === status);
  const note =
    status === "ok" && lapsed > 0
      ? `${lapsed} ${ACCOUNT_STATUS_WORDS["signed-out"]}`
      : statusWords(shown ?? { status, readAt: null });

  return (
    <Button
      className="footer-item"
      data-tone={gauge ? toneOfPercent(gauge.usedPercent) : "neutral"}
      onPress={() => toggleOverlay({ kind: "usage", provider })}
    >
      <Ring percent={gauge?.usedPercent} isUnsure={!gauge || isOld} />
      <ProviderSign name={name} />
      <span className="footer-name truncate">{name}</span>{" "}
      {gauge && (
        <strong title={`${name} (${gauge.account.label}): ${gauge.label}`} {...TIMED}>
          {formatPercent(gauge.usedPercent)}
        </strong>
      )}
      {note && <span className="hint">{note}</span>}
      {rules.some(isActing) && <Dot tone="amber" label="A rule is acting" />}
      {rules.some((rule) => rule.status.state === "stuck") && (
        <span className="toned" data-tone="red" title="A rule is met, but cannot act">
          <TriangleAlert aria-hidden={false} aria-label="A rule cannot act" />
        </span>
      )}
    </Button>
  );
}

function Ring({
  percent,
  isUnsure,
}: {
  percent: number | undefined;
  isUnsure: boolean;
}): ReactNode {
  return (
    <svg className="ring" viewBox="0 0 16 16" data-unknown={isUnsure || undefined}>
      <circle cx={8} cy={8} r={6} />
      {percent !== undefined && (
        <circle cx={8} cy={8} r={6} pathLength={100} strokeDasharray={`${percent} 200`} />
      )}
    </svg>
  );
}
