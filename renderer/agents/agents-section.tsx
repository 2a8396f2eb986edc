import { Pencil, SquareTerminal } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { SavedAgent } from "#shared/agents/definitions.ts";
import { agentWords } from "#shared/agents/words.ts";
import type { ProjectListing } from "#shared/operations/agents.ts";
import { providerName } from "#shared/quota/words.ts";
import { act } from "../data/act.ts";
import { useQuery } from "../data/use-query.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { Row } from "../ui/card.tsx";
import { ProviderSign } from "../ui/provider-sign.tsx";
import { AgentDialog } from "./agent-dialog.tsx";
import { ListSection } from "./list-section.tsx";
import { showTab } from "./view.ts";

export async function startAgent(agentId: string): Promise<boolean> {
  const opened = await act("terminals_open", { agentId });
  if (opened) showTab(opened.id);
  return opened !== undefined;
}

export function AgentsSection({ project }: { project: ProjectListing }): ReactNode {
  const providers = useQuery("providers_list", {}).data?.providers ?? [];
  const [editing, setEditing] = useState<SavedAgent | "new">();

  return (
    <>
      <ListSection
        title="Saved agents"
        addLabel="New agent"
        onAdd={providers.length > 0 ? () => setEditing("new") : undefined}
        whenEmpty="An agent is a CLI with a model and an effort. Start it in a terminal here, or give it to a trigger."
      >
        {project.agents.map((agent) => (
          <Row
            key={agent.id}
            lead={<ProviderSign name={providerName(providers, agent.provider)} />}
            title={agent.name}
            detail={agentWords(agent, providers)}
          >
            <Button
              size="small"
              icon={SquareTerminal}
              aria-label={`Start ${agent.name}`}
              onPress={() => void startAgent(agent.id)}
            >
              Start
            </Button>
            <IconButton
              icon={Pencil}
              label={`Edit ${agent.name}`}
              onPress={() => setEditing(agent)}
            />
          </Row>
        ))}
      </ListSection>
      {editing && (
        <AgentDialog
          projectId={project.id}
          agent={editing === "new" ? undefined : editing}
          providers={providers}
          onClose={() => setEditing(undefined)}
        />
      )}
    </>
  );
}
