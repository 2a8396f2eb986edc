import { Repeat } from "lucide-react";
import type { ReactNode } from "react";
import type { ProviderListing } from "#shared/operations/accounts.ts";
import type { RuleListing } from "#shared/operations/rules.ts";
import { counted } from "#shared/quota/words.ts";
import { anyGaugeReaches, BLANK_ACTIONS } from "#shared/rules/templates.ts";
import { act } from "../../data/act.ts";
import { IconTile } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { toast } from "../../ui/toast.tsx";
import { Setting } from "../setting.tsx";

/** Offers two ordinary rules to a provider with a second account, until it has them. */
export function KeepWorking(props: { provider: ProviderListing; rules: RuleListing[] }): ReactNode {
  const { id, name, windows, enabled, canMoveRunning, accounts } = props.provider;
  if (!enabled || !canMoveRunning || accounts.length < 2) return null;
  const moves = props.rules.filter(
    ({ condition, action }) => condition.provider === id && action.kind === "switch-running",
  );
  const missing = (["session", "weekly"] as const).filter(
    (window) =>
      windows.includes(window) &&
      !moves.some(({ condition }) => condition.window === window || condition.window === "any"),
  );
  if (missing.length === 0) return null;

  async function add(): Promise<void> {
    for (const window of missing) {
      const rule = {
        name: `Keep ${name} working (${window})`,
        condition: { ...anyGaugeReaches(id, 99), window },
        action: BLANK_ACTIONS["switch-running"],
      };
      if (!(await act("quota_rules_put", { rule }))) return;
    }
    toast(`Added ${counted(missing.length, "rule")}`);
  }

  return (
    <Setting
      title="Keep working when an account runs out"
      detail={`At 99%, move running ${name} agents to another account. Your provider's terms apply.`}
      keywords="switch"
      lead={<IconTile icon={Repeat} />}
    >
      <Button size="small" aria-label={`Add rules for ${name}`} onPress={() => void add()}>
        Add rules
      </Button>
    </Setting>
  );
}
