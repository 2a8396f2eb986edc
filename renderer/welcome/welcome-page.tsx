import "./welcome.css";
import { Check, FlaskConical } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent } from "react";
import type { ProviderListing } from "#shared/operations/accounts.ts";
import type { AccountUsage } from "#shared/operations/usage.ts";
import { formatPercent } from "#shared/quota/words.ts";
import icon from "../../assets/icon.svg";
import { showOverlay, useNavigation } from "../app/navigation.ts";
import { act } from "../data/act.ts";
import { useQuery } from "../data/use-query.ts";
import { TemplateCards } from "../rules/template-cards.tsx";
import { KeepWorking } from "../settings/accounts/keep-working.tsx";
import { startSignIn } from "../settings/accounts/signing-in.ts";
import { ShimsSetting } from "../settings/shims-setting.tsx";
import { Badge } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { Card, Row, Section } from "../ui/card.tsx";
import { ProviderSign } from "../ui/provider-sign.tsx";
import { Loaded } from "../ui/states.tsx";
import { fullestOf } from "../usage/levels.ts";
import { StatusBadge } from "../usage/status-badge.tsx";

const finish = (): void => void act("desktop_preferences_set", { welcomed: true });

export default function WelcomePage(): ReactNode {
  const accounts = useQuery("usage_overview", {}).data?.accounts;
  const rules = useQuery("quota_rules_list", {});
  const hasAccount = accounts?.some(({ status }) => status !== "signed-out") ?? false;
  // Leaving by the sidebar counts too, but not for the demo. With no account, the page is still needed.
  const leave = useEffectEvent(() => hasAccount && useNavigation.getState().page && finish());
  useEffect(() => () => void leave(), []);

  return (
    <div className="welcome">
      <div className="welcome-column">
        <div className="welcome-head">
          <img src={icon} alt="" />
          <div className="grow">
            <h1>Welcome to Spillway</h1>
            <p className="soft">It watches your agents' quotas, and acts before one runs out.</p>
          </div>
          {hasAccount && (
            <Button variant="primary" onPress={finish}>
              Get started
            </Button>
          )}
        </div>
        <Loaded query={rules}>
          {({ providers }) =>
            accounts && (
              <>
                {!hasAccount && <DemoOffer isPrimary />}
                <Found providers={providers} accounts={accounts} hasAccount={hasAccount} />
                {hasAccount && (
                  <>
                    <Card isList>
                      <KeepWorking />
                      <ShimsSetting />
                    </Card>
                    <TemplateCards
                      catalog={providers}
                      onChoose={(edit) => showOverlay({ kind: "rules", edit })}
                    />
                    <DemoOffer />
                  </>
                )}
              </>
            )
          }
        </Loaded>
      </div>
    </div>
  );
}

function DemoOffer({ isPrimary }: { isPrimary?: boolean }): ReactNode {
  return (
    <Card isList>
      <Row
        title="See it work first"
        detail="Made-up gauges fill, and a rule steps in within a minute. No subscription needed."
      >
        <Button
          variant={isPrimary ? "primary" : "secondary"}
          icon={FlaskConical}
          onPress={() => void act("desktop_demo", { on: true })}
        >
          Explore with sample accounts
        </Button>
      </Row>
    </Card>
  );
}

interface FoundProps {
  providers: ProviderListing[];
  accounts: AccountUsage[];
  hasAccount: boolean;
}

function Found({ providers, accounts, hasAccount }: FoundProps): ReactNode {
  const ownOf = (id: string): AccountUsage[] => accounts.filter(({ provider }) => provider === id);
  const present = providers.filter(({ id, installed }) => installed || ownOf(id).length > 0);
  const absent = providers.filter((provider) => !present.includes(provider));

  return (
    <Section
      title={hasAccount ? "Found on this machine" : "No signed-in CLI was found"}
      detail={
        !hasAccount &&
        "Install one of these, run it once in a terminal and sign in. It then shows here by itself."
      }
    >
      <Card isList>
        {(hasAccount ? present : [...present, ...absent]).map((provider) => (
          <ProviderRow key={provider.id} provider={provider} accounts={ownOf(provider.id)} />
        ))}
      </Card>
      {hasAccount && absent.length > 0 && (
        <p className="hint">Not installed: {absent.map(({ name }) => name).join(", ")}.</p>
      )}
    </Section>
  );
}

function ProviderRow(props: { provider: ProviderListing; accounts: AccountUsage[] }): ReactNode {
  const { name, command, installed } = props.provider;
  const [first] = props.accounts;
  const gauge = fullestOf(props.accounts);
  const isRead = props.accounts.some(({ status }) => status === "ok");
  const unread = props.accounts.find(
    ({ status, readAt }) => status !== "ok" && (readAt ?? !isRead),
  );
  const others = props.accounts.length > 1 ? ` and ${props.accounts.length - 1} more` : "";
  const who = first && `${first.email ?? first.label}${others}`;

  return (
    <Row
      lead={<ProviderSign name={name} />}
      title={name}
      detail={
        who ?? (
          <>
            {installed ? "Run" : "Install it, then run"} <code>{command}</code> to sign in
          </>
        )
      }
    >
      {gauge && (
        <span className="hint">
          {gauge.label}, {formatPercent(gauge.usedPercent)}
        </span>
      )}
      {unread && others && <span className="hint truncate welcome-account">{unread.label}</span>}
      {unread && <StatusBadge account={unread} />}
      {!unread && isRead && (
        <Badge tone="calm" icon={Check}>
          Watching
        </Badge>
      )}
      {unread?.status === "signed-out" && installed && (
        <Button size="small" onPress={() => startSignIn(unread)}>
          Sign in
        </Button>
      )}
      {!first && <span className="hint">{installed ? "Not signed in" : "Not installed"}</span>}
    </Row>
  );
}
