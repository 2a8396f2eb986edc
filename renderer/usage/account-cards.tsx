import "./account-cards.css";
import { ChevronDown, ChevronUp, Coins, RefreshCw } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { Button as Pressable } from "react-aria-components";
import type { AccountUsage } from "#shared/operations/usage.ts";
import { isWorthReporting, PARTLY_READ } from "#shared/quota/bug-report.ts";
import { fullest } from "#shared/quota/gauge.ts";
import { capitalise } from "#shared/quota/words.ts";
import { act } from "../data/act.ts";
import { useFirstScreen } from "../data/use-first-screen.ts";
import { Bar } from "../ui/bar.tsx";
import { Button, IconButton } from "../ui/button.tsx";
import { ProviderSign } from "../ui/provider-sign.tsx";
import { Callout } from "../ui/states.tsx";
import { Ago, Countdown } from "../ui/time.tsx";
import { BugReportButton } from "./bug-report.tsx";
import { GaugeFigure, GaugeRow } from "./gauge-row.tsx";
import { fullestOf, gaugesInUse, hasStarted, isHealthy } from "./levels.ts";
import { StatusBadge } from "./status-badge.tsx";

const FOLD_ABOVE = 4;
const FIRST_SCREEN = 14;

interface AccountCardsProps {
  accounts: readonly AccountUsage[];
  /** A provider whose fullest account, the one on its badge, is unfolded and brought into view. */
  scrollTo?: string | undefined;
  /** Only the desktop has it. Without it, neither a sign-in nor a bug report is offered. */
  onSignIn?: (account: AccountUsage) => void;
}

export function AccountCards({ accounts, scrollTo, onSignIn }: AccountCardsProps): ReactNode {
  // Chosen once per click, or a new reading could scroll the list under the user.
  const [chosen, setChosen] = useState<{ provider?: string; id?: string }>({});
  if (chosen.provider !== scrollTo) {
    const own = accounts.filter(({ provider }) => provider === scrollTo);
    setChosen({ provider: scrollTo, id: (fullestOf(own)?.account ?? own[0])?.id });
  }
  const target = accounts.findIndex(({ id }) => id === chosen.id);
  const shown = useFirstScreen(accounts, Math.max(target + 2, FIRST_SCREEN));

  return (
    <>
      {shown.map((account, index) => (
        <AccountCard
          key={account.id}
          account={account}
          mayFold={accounts.length > FOLD_ABOVE && isHealthy(account)}
          isTarget={index === target}
          onSignIn={onSignIn}
        />
      ))}
      <p className="gauge-legend hint">
        <span className="bar-tick" /> Even pace
        <span className="bar-marker" /> A rule's threshold
      </p>
    </>
  );
}

interface AccountCardProps extends Pick<AccountCardsProps, "onSignIn"> {
  account: AccountUsage;
  mayFold: boolean;
  isTarget: boolean;
}

function AccountCard({ account, mayFold, isTarget, onSignIn }: AccountCardProps): ReactNode {
  const [byHand, setUnfolded] = useState<boolean>();
  const isUnfolded = byHand ?? isTarget;
  const card = useRef<HTMLElement>(null);
  useEffect(() => {
    if (isTarget) card.current?.scrollIntoView({ block: "nearest" });
  }, [isTarget]);

  const name = `${account.providerName} ${account.label}`;
  const gauge = fullest(account.gauges);
  if (mayFold && !isUnfolded && gauge) {
    return (
      <article ref={card} className="account" data-folded aria-label={name}>
        <Pressable className="account-head" aria-expanded={false} onPress={() => setUnfolded(true)}>
          <AccountName account={account} />
          <span className="hint">{gauge.label}</span>
          <Bar label={gauge.label} percent={hasStarted(gauge) ? gauge.usedPercent : null} />
          <GaugeFigure gauge={gauge} />
          <ChevronDown />
        </Pressable>
      </article>
    );
  }

  return (
    <article ref={card} className="account" aria-label={name}>
      <div className="account-head">
        <AccountName account={account} />
        <StatusBadge account={account} />
        {account.readAt && (
          <span className="hint">
            Read <Ago at={account.readAt} />
          </span>
        )}
        <IconButton
          icon={RefreshCw}
          label="Refresh"
          isPending={account.scanning}
          onPress={() => void act("usage_refresh", { accountId: account.id })}
        />
        {mayFold && <IconButton icon={ChevronUp} label="Fold" onPress={() => setUnfolded(false)} />}
      </div>
      {gaugesInUse(account).map((each) => (
        <GaugeRow key={each.label} account={account} gauge={each} />
      ))}
      <Notes account={account} onSignIn={onSignIn} />
    </article>
  );
}

function AccountName({ account }: { account: AccountUsage }): ReactNode {
  const { providerName, label, plan, email } = account;
  return (
    <span className="row grow" title={[label, email].filter(Boolean).join("\n")}>
      <ProviderSign name={providerName} />
      <strong>{providerName}</strong>
      <span className="truncate soft">{label}</span>
      {plan && <span className="account-plan">{capitalise(plan)}</span>}
    </span>
  );
}

function Notes({ account, onSignIn }: Pick<AccountCardProps, "account" | "onSignIn">): ReactNode {
  const { failure, isPartial, refusal, overage, backOffUntil, gauges, status, readAt } = account;
  const { note } = account;
  const report = onSignIn && isWorthReporting(failure, isPartial) && (
    <BugReportButton accountId={account.id} />
  );

  return (
    <div className="account-notes">
      {refusal && <Callout tone="red">Refuses work: {refusal}.</Callout>}
      {failure && (
        <Callout
          action={
            status === "signed-out" && onSignIn ? (
              <Button size="small" onPress={() => onSignIn(account)}>
                Sign in
              </Button>
            ) : (
              report
            )
          }
        >
          {failure.message}
          {gauges.length > 0 && " The last reading holds until its reset."}
          {backOffUntil && (
            <>
              {" "}
              Next try in <Countdown to={backOffUntil} />.
            </>
          )}
        </Callout>
      )}
      {!failure && isPartial && <Callout action={report}>{PARTLY_READ}</Callout>}
      {note && <p className="hint">{note}</p>}
      {!failure && !note && !refusal && gauges.length === 0 && (
        <p className="hint">
          {readAt ? "No window is open. Gauges show with the next reading." : "Reading its gauges…"}
        </p>
      )}
      {overage && (
        <p className="row hint">
          <Coins />
          <span className="grow">Paid overage is on</span>
          <span className="soft">{capitalise(overage.text)}</span>
        </p>
      )}
    </div>
  );
}
