import { type ReactNode, useState } from "react";
import type { ProjectListing } from "#shared/operations/agents.ts";
import { FormDialog, problemIn } from "../app/form-dialog.tsx";
import { useAction } from "../data/act.ts";
import { ChooseButton } from "../ui/choose-path.tsx";
import { TextField } from "../ui/field.tsx";

interface ProjectDialogProps {
  project: ProjectListing;
  onClose: () => void;
}

export function ProjectDialog({ project, onClose }: ProjectDialogProps): ReactNode {
  const [name, setName] = useState(project.name);
  const [folder, setFolder] = useState(project.folder);
  const save = useAction("projects_save", [name, folder]);

  return (
    <FormDialog
      title="Edit project"
      action={save}
      input={{ id: project.id, name, folder }}
      shownFields={["name", "folder"]}
      removal={{
        kind: "project",
        item: project,
        consequence: "Its saved agents, teams, triggers and runs go with it. The folder stays.",
      }}
      onClose={onClose}
    >
      <TextField
        label="Name"
        takesFocus
        value={name}
        onChange={setName}
        error={problemIn(save, "name")}
      />
      <TextField
        label="Folder"
        value={folder}
        onChange={setFolder}
        error={problemIn(save, "folder")}
        after={<ChooseButton kind="folder" title="Project folder" onChoose={setFolder} />}
      />
    </FormDialog>
  );
}
