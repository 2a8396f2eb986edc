import { FolderOpen, FolderPlus, LayoutList } from "lucide-react";
import "./agents.css";
import type { ReactNode } from "react";
import type {
  OutsideAgent,
  ProjectListing,
  RunSummary,
  TerminalListing,
} from "#shared/operations/agents.ts";
import { onDemand } from "../app/on-demand.tsx";
import { act } from "../data/act.ts";
import { useQuery } from "../data/use-query.ts";
import { Dot } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { choosePath } from "../ui/choose-path.tsx";
import { Page } from "../ui/page.tsx";
import { Select } from "../ui/select.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { OutsideSection } from "./outside-section.tsx";
import { ProjectView } from "./project-view.tsx";
import { RunPane } from "./run-pane.tsx";
import { RunDot } from "./run-status.tsx";
import { OVERVIEW, runTab, showProject, showRun, showTab, useView } from "./view.ts";

const TerminalPane = onDemand(() => import("./terminal-pane.tsx"), { isLoadedAhead: false });

const TERMINAL_DOTS = {
  running: { tone: "calm", label: "Running" },
  blocked: { tone: "red", label: "Blocked" },
  ended: { tone: "neutral", label: "Ended" },
} as const;

async function addProject(): Promise<void> {
  const folder = await choosePath({ kind: "folder", title: "Project folder" });
  const project = folder && (await act("projects_save", { folder }));
  if (project) showProject(project.id);
}

export default function AgentsPage(): ReactNode {
  const query = useQuery("projects_list", {});
  const { terminals = [], outside = [] } = useQuery("terminals_list", {}).data ?? {};
  const { projectId, openRuns } = useView();
  const runs = useQuery("runs_open", { runIds: openRuns }).data?.runs ?? [];

  const projects = query.data?.projects ?? [];
  const project = projects.find(({ id }) => id === projectId) ?? projects[0];
  const tools = project && (
    <>
      {projects.length > 1 && (
        <div className="project-picker">
          <Select
            label="Project"
            hideLabel
            value={project.id}
            onChange={showProject}
            options={projects.map(({ id, name, shortFolder }) => ({
              value: id,
              label: name,
              hint: shortFolder,
            }))}
          />
        </div>
      )}
      <Button icon={FolderPlus} onPress={() => void addProject()}>
        Add project
      </Button>
    </>
  );

  return (
    <Page title="Agents" layout="full" tools={tools}>
      <Loaded query={query}>
        {() => <AgentTabs {...{ project, terminals, runs, outside }} />}
      </Loaded>
    </Page>
  );
}

interface AgentTabsProps {
  project: ProjectListing | undefined;
  terminals: TerminalListing[];
  runs: RunSummary[];
  outside: OutsideAgent[];
}

/** The project, beside a tab for each terminal and each run at work. */
function AgentTabs({ project, terminals, runs, outside }: AgentTabsProps): ReactNode {
  const tab = useView((view) => view.tab);
  const terminal = terminals.find(({ id }) => id === tab);
  const run = runs.find(({ id }) => runTab(id) === tab);

  const overview = (
    <div className="agents-overview">
      <div className="page-column">
        {project ? <ProjectView key={project.id} project={project} /> : <NoProject />}
        <OutsideSection agents={outside} />
      </div>
    </div>
  );
  const tabs = [
    { id: OVERVIEW, label: tabLabel(<LayoutList />, "Overview") },
    ...terminals.map(({ id, title, state, placement }) => ({
      id,
      label: tabLabel(<Dot {...TERMINAL_DOTS[state]} />, title, placement?.text),
    })),
    ...runs.map((each) => ({
      id: runTab(each.id),
      label: tabLabel(<RunDot status={each.status} />, each.title),
    })),
  ];

  function choose(chosen: string): void {
    const opened = runs.find(({ id }) => runTab(id) === chosen);
    if (opened) showRun(opened.id);
    else showTab(chosen);
  }

  return (
    <div className="agent-tabs" data-alone={tabs.length === 1 || undefined}>
      <Tabs
        label="Agents at work"
        value={terminal || run ? tab : OVERVIEW}
        onChange={choose}
        tabs={tabs}
      >
        {terminal && <TerminalPane terminal={terminal} />}
        {run && <RunPane run={run} />}
        {!terminal && !run && overview}
      </Tabs>
    </div>
  );
}

function tabLabel(lead: ReactNode, title: string, detail?: string): ReactNode {
  return (
    <>
      {lead}
      <span className="truncate">{title}</span>
      {detail && <span className="hint truncate">{detail}</span>}
    </>
  );
}

function NoProject(): ReactNode {
  return (
    <Empty
      icon={FolderOpen}
      title="No project yet"
      actions={
        <Button variant="primary" icon={FolderPlus} onPress={() => void addProject()}>
          Add project
        </Button>
      }
    >
      A project is a folder. Start agents in it, or have them work on a schedule, on a webhook or
      when a rule fires. Your quota rules apply to every one.
    </Empty>
  );
}
