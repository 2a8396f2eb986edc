import { Check, Plug } from "lucide-react";
import type { ReactNode } from "react";
import type { Registration } from "#shared/operations/agent-tools.ts";
import { REGISTRATION_WORDS } from "#shared/registration-words.ts";
import { useAction } from "../data/act.ts";
import { useQuery } from "../data/use-query.ts";
import { Badge, IconTile } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { CopyLine } from "../ui/copy-line.tsx";
import { ProviderSign } from "../ui/provider-sign.tsx";
import { Callout, Loaded } from "../ui/states.tsx";
import { Setting, SettingGroup } from "./setting.tsx";

const KEYWORDS = "mcp server register";

export function AgentToolsSection(): ReactNode {
  return (
    <Loaded query={useQuery("agent_tools_status", {})}>
      {({ accounts, config }) => (
        <>
          <SettingGroup
            title="MCP server"
            detail="An agent can read your gauges, ask whether a job is affordable, and edit your rules. Its changes show in Activity."
          >
            {accounts.length === 0 && (
              <Setting
                title="No agent CLI was found"
                detail="Install one, and it shows here."
                keywords={KEYWORDS}
              />
            )}
            {accounts.map((account) => (
              <AccountTools key={account.accountId} {...account} />
            ))}
          </SettingGroup>
          <SettingGroup title="Other clients">
            <Setting
              title="Set up by hand"
              detail="Put this in the client's MCP settings. It works with the app closed."
              keywords={KEYWORDS}
              lead={<IconTile icon={Plug} />}
              below={<CopyLine text={config} />}
            />
          </SettingGroup>
        </>
      )}
    </Loaded>
  );
}

const VERBS: Partial<Record<Registration["state"], string>> = {
  on: "Remove",
  off: "Add",
  broken: "Repair",
};

function AccountTools({ accountId, providerName, name, state }: Registration): ReactNode {
  const change = useAction(state === "on" ? "agent_tools_remove" : "agent_tools_add");
  const verb = VERBS[state];

  return (
    <Setting
      title={name}
      detail={REGISTRATION_WORDS[state]}
      keywords={KEYWORDS}
      lead={<ProviderSign name={providerName} />}
      badge={
        state === "on" && (
          <Badge tone="calm" icon={Check}>
            On
          </Badge>
        )
      }
      below={change.error && <Callout tone="red">{change.error.message}</Callout>}
    >
      {verb && (
        <Button
          size="small"
          isPending={change.isPending}
          onPress={() => void change.run({ accountId })}
        >
          {verb}
        </Button>
      )}
    </Setting>
  );
}
