import { Plus, Workflow } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { AccountListing, ProviderListing } from "#shared/operations/accounts.ts";
import { counted } from "#shared/quota/words.ts";
import { showOverlay } from "../../app/navigation.ts";
import { act } from "../../data/act.ts";
import { useFirstScreen } from "../../data/use-first-screen.ts";
import { useQuery } from "../../data/use-query.ts";
import { InForce } from "../../rules/in-force.tsx";
import { IconTile } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { ProviderSign } from "../../ui/provider-sign.tsx";
import { Loaded } from "../../ui/states.tsx";
import { Switch } from "../../ui/toggles.tsx";
import { Setting, SettingGroup } from "../setting.tsx";
import { AccountSetting } from "./account-setting.tsx";
import { AddAccountDialog } from "./add-account-dialog.tsx";
import { KeepWorking } from "./keep-working.tsx";

export function AccountsSection(): ReactNode {
  const accounts = useQuery("accounts_list", {});
  return (
    <Loaded query={useQuery("quota_rules_list", {})}>
      {({ providers, rules }) => (
        <>
          <SettingGroup
            title="Multiple Accounts"
            detail="An account is a folder that its CLI owns. Spillway never copies a sign-in."
          >
            <Loaded query={accounts}>
              {(data) => <Accounts accounts={data.accounts} providers={providers} />}
            </Loaded>
            <KeepWorking />
            <Setting
              title="Quota rules"
              detail="Block, redirect or change launches as a gauge fills."
              keywords="switch automatic overflow limit threshold"
              lead={<IconTile icon={Workflow} />}
              badge={<InForce rules={rules} />}
            >
              <Button size="small" onPress={() => showOverlay({ kind: "rules" })}>
                Manage rules
              </Button>
            </Setting>
          </SettingGroup>
          <SettingGroup title="Providers" detail="One that is off is not read or sent launches.">
            {providers
              .toSorted((a, b) => Number(b.installed) - Number(a.installed))
              .map((provider) => (
                <ProviderSetting key={provider.id} provider={provider} />
              ))}
          </SettingGroup>
        </>
      )}
    </Loaded>
  );
}

function ProviderSetting({ provider }: { provider: ProviderListing }): ReactNode {
  const { id, name, command, installed, enabled, accounts } = provider;
  const state = installed
    ? `Installed, ${counted(accounts.length, "account")}`
    : `Not installed: no “${command}” command was found`;

  return (
    <Setting title={name} detail={enabled ? state : "Off"} lead={<ProviderSign name={name} />}>
      <Switch
        label={`Use ${name}`}
        isSelected={enabled}
        onChange={(on) => void act("providers_switch", { provider: id, enabled: on })}
      />
    </Setting>
  );
}

function Accounts(props: { accounts: AccountListing[]; providers: ProviderListing[] }): ReactNode {
  const { accounts, providers } = props;
  const [isAdding, setAdding] = useState(false);

  return (
    <>
      {useFirstScreen(accounts, 12).map((account) => (
        <AccountSetting
          key={account.id}
          account={account}
          providers={providers}
          twin={accounts.find((other) => sharesSignIn(account, other))}
        />
      ))}
      <Setting
        title="Another account"
        detail="Sign in through its CLI, or use a folder you have."
        keywords="add new login"
        lead={<IconTile icon={Plus} />}
      >
        <Button size="small" onPress={() => setAdding(true)}>
          Add account
        </Button>
      </Setting>
      {isAdding && <AddAccountDialog providers={providers} onClose={() => setAdding(false)} />}
    </>
  );
}

function sharesSignIn(a: AccountListing, b: AccountListing): boolean {
  const isSameUser = a.email !== null && a.email === b.email && a.plan === b.plan;
  return a !== b && a.provider === b.provider && isSameUser;
}
