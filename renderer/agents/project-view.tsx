import { Folder, Pencil } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { ProjectListing } from "#shared/operations/agents.ts";
import { IconTile } from "../ui/badge.tsx";
import { Button, IconButton } from "../ui/button.tsx";
import { Callout } from "../ui/states.tsx";
import { AgentsSection } from "./agents-section.tsx";
import { ProjectDialog } from "./project-dialog.tsx";
import { RunsSection } from "./runs-section.tsx";
import { TeamsSection } from "./teams-section.tsx";
import { TriggersSection } from "./triggers-section.tsx";

export function ProjectView({ project }: { project: ProjectListing }): ReactNode {
  const [isEditing, setEditing] = useState(false);
  const edit = (): void => setEditing(true);

  return (
    <>
      <div className="stack">
        <div className="project-heading">
          <IconTile icon={Folder} />
          <div className="grow">
            <h2 className="truncate">{project.name}</h2>
            <p className="hint truncate" title={project.folder}>
              {project.shortFolder}
            </p>
          </div>
          <IconButton icon={Pencil} label="Edit the project" onPress={edit} />
        </div>
        {project.isMissing && (
          <Callout
            tone="amber"
            action={
              <Button size="small" onPress={edit}>
                Find it
              </Button>
            }
          >
            This folder is not there, so nothing can start in it.
          </Callout>
        )}
      </div>
      <AgentsSection project={project} />
      <TriggersSection project={project} />
      <TeamsSection project={project} />
      <RunsSection projectId={project.id} />
      {isEditing && <ProjectDialog project={project} onClose={() => setEditing(false)} />}
    </>
  );
}
