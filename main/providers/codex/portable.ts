import { mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { readText } from "#main/system/files.ts";
import {
  CannotFollow,
  FORMAT_CANNOT_CROSS,
  type Invocation,
  noEqual,
  type Permission,
  type PortableLaunch,
  RESUME_CANNOT_CROSS,
  type Rewrite,
} from "../launch-syntax.ts";
import { type CodexCommand, overrides, parse } from "./arguments.ts";
import { type CodexConfig, configInForce, workingFolder } from "./config.ts";

const PORTABLE_FLAGS = `--model --config --sandbox --ask-for-approval --approve-for-me --yolo --cd
  --add-dir --ephemeral --output-schema --skip-git-repo-check --no-daemon --no-alt-screen
  --color`.split(/\s+/);

const PORTABLE_KEYS = [
  "model",
  "model_reasoning_effort",
  "sandbox_mode",
  "approval_policy",
  "approvals_reviewer",
];

export function toPortable(invocation: Invocation, directory: string): PortableLaunch {
  const command = parse(invocation);
  const { line, action, headless, operands } = command;

  if (action === "resume" || action === "fork") throw new CannotFollow(RESUME_CANNOT_CROSS);
  if (line.has("--json")) throw new CannotFollow(FORMAT_CANNOT_CROSS);
  const key = Object.keys(overrides(line)).find((name) => !PORTABLE_KEYS.includes(name));
  const stranger = action ?? line.flagOutside(PORTABLE_FLAGS) ?? (key && `-c ${key}`);
  if (stranger) throw noEqual(stranger);
  if (operands.length > 1)
    throw new CannotFollow("the prompt is several arguments; put it in quotes");

  const schemaFile = line.value("--output-schema");
  const answerSchema = schemaFile === null ? null : readText(resolve(invocation.cwd, schemaFile));
  if (answerSchema === undefined)
    throw new CannotFollow("the file of --output-schema cannot be read");

  const cwd = workingFolder(line, invocation.cwd);
  const [prompt = null] = operands;
  return {
    prompt: headless && prompt === "-" ? null : prompt,
    headless,
    permission: permissionOf(command, configInForce(line, invocation.cwd, directory)),
    cwd,
    extraFolders: line.values("--add-dir").map((folder) => resolve(cwd, folder)),
    ephemeral: line.has("--ephemeral"),
    answerSchema,
    waitsForStdin: true,
  };
}

export function fromPortable(launch: PortableLaunch, scratch: string): Rewrite {
  const { prompt, headless, permission, extraFolders, ephemeral, answerSchema } = launch;
  if (!headless && (ephemeral || answerSchema !== null)) {
    throw new CannotFollow("Codex takes these options only when it runs headless");
  }

  const schemaFile = join(scratch, `schema-${process.pid}.json`);
  // Codex reads everywhere anyway, and its terminal refuses to start with folders it cannot write.
  const folders = headless || !["read-only", "ask"].includes(permission) ? extraFolders : [];
  return {
    args: [
      ...(headless ? ["exec", "--skip-git-repo-check"] : []),
      ...permissionFlags(permission, headless),
      ...folders.flatMap((folder) => ["--add-dir", folder]),
      ...(ephemeral ? ["--ephemeral"] : []),
      ...(answerSchema === null ? [] : ["--output-schema", schemaFile]),
      ...(prompt === null ? [] : ["--", prompt]),
    ],
    closeSilentStdin: headless && prompt !== null && !launch.waitsForStdin,
    prepare() {
      if (answerSchema === null) return;
      mkdirSync(scratch, { recursive: true });
      writeFileSync(schemaFile, answerSchema);
    },
  };
}

function permissionOf({ line, headless }: CodexCommand, config: CodexConfig): Permission {
  if (line.has("--yolo")) return "full";

  const approval = line.value("--ask-for-approval") ?? config.approval_policy;
  const asks = !headless && approval !== "never";
  const sandbox =
    line.value("--sandbox") ??
    (line.has("--approve-for-me") ? "workspace-write" : config.sandbox_mode);
  const writes = sandbox === "workspace-write" || sandbox === "danger-full-access";
  if (!writes || approval === "untrusted") return asks ? "ask" : "read-only";
  return line.has("--approve-for-me") ? "auto" : "edit";
}

/** Every level is spelled out, so that a wider default in the user's config does not apply. */
function permissionFlags(permission: Permission, headless: boolean): string[] {
  const neverAsk = ["-c", "approval_policy=never"];
  const askTheUser = headless ? neverAsk : ["-a", "on-request", "-c", "approvals_reviewer=user"];
  switch (permission) {
    case "read-only":
      return ["-s", "read-only", ...neverAsk];
    case "ask":
      return ["-s", "read-only", ...askTheUser];
    case "edit":
      return ["-s", "workspace-write", ...askTheUser];
    case "auto":
      return ["--approve-for-me"];
    case "full":
      return ["--dangerously-bypass-approvals-and-sandbox"];
  }
}
