import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { range } from "es-toolkit";
import { providerOf } from "#main/providers/providers.ts";
import { findPrograms } from "#main/system/find-program.ts";
import type { Sandbox } from "./sandbox.ts";
import { playClaude, playCodex } from "./scripted-models.ts";
import { claudeService } from "./stand-in/claude.ts";
import { codexService } from "./stand-in/codex.ts";
import { waitForText } from "./wait.ts";

export type Cli = "claude" | "codex";

export const HISTORY_KINDS = ["tool calls", "compacted", "cut off", "image", "too long"] as const;
export type HistoryKind = (typeof HISTORY_KINDS)[number];

export const PIXEL =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";

/** One piece of what a model is sent, and in whose name. */
export type Said = [by: "user" | "assistant" | "call" | "tool", text: string];

export interface BuiltHistory {
  id: string;
  /** What another CLI's first request must hold, in this order. See `saidIn`. */
  expected: Said[];
}

type Move = { run: string } | { view: string } | { text: string };

export const directoryOf = (box: Sandbox, cli: Cli): string => join(box.home, `.${cli}`);
export const historyOf = (cli: Cli) => providerOf(cli).loadHistory!();

/**
 * Has the real CLI make a conversation in the box's project, headless and on its default account.
 * Resume it by its id. Afterwards the stand-in answers as it did before.
 */
export async function buildHistory(
  box: Sandbox,
  cli: Cli,
  kind: HistoryKind,
): Promise<BuiltHistory> {
  const expected = await BUILDERS[kind](box, cli);
  return { id: await latestId(box, cli), expected };
}

/** A turn in which the model reads a file. Its texts are `NAME-prompt`, `-output` and `-answer`. */
export async function workOn(box: Sandbox, cli: Cli, name: string, id?: string): Promise<Said[]> {
  writeFileSync(join(box.project, `${name}.txt`), `${name}-output`);
  const moves = [{ run: `cat ${name}.txt` }, { text: `${name}-answer` }];
  await runTurn(box, cli, commandOf(cli, `${name}-prompt`, id), moves);
  return [
    ["user", `${name}-prompt`],
    ["call", `cat ${name}.txt`],
    ["tool", `${name}-output`],
    ["assistant", `${name}-answer`],
  ];
}

const BUILDERS: Record<HistoryKind, (box: Sandbox, cli: Cli) => Promise<Said[]>> = {
  async "tool calls"(box, cli) {
    const first = await workOn(box, cli, "first");
    return [...first, ...(await workOn(box, cli, "second", await latestId(box, cli)))];
  },

  async compacted(box, cli) {
    const first = await workOn(box, cli, "first");
    const id = await latestId(box, cli);
    const before = await COMPACT[cli](box, id, first);
    return [...before, ...(await workOn(box, cli, "second", id))];
  },

  async "cut off"(box, cli) {
    const first = await workOn(box, cli, "first");
    const id = await latestId(box, cli);
    const file = await fileOf(box, cli, id);
    play(box, cli, [{ run: "sleep 9" }]);
    const running = box.start(pastShims(box, commandOf(cli, "slow-prompt", id)));
    await waitForText(() => readFileSync(file, "utf8"), /sleep 9.*\n/, 60_000);
    await running.dispose();
    answerAsUsual(box);
    return [...first, ["user", "slow-prompt"], ["call", "sleep 9"], ["tool", "cut off"]];
  },

  async image(box, cli) {
    const view = join(box.project, "pixel.png");
    writeFileSync(view, Buffer.from(PIXEL, "base64"));
    const moves = [{ view }, { text: "image-answer" }];
    if (cli === "codex") {
      await runTurn(box, cli, ["codex", "exec", "-i", view, "--", "image-prompt"], moves);
    } else {
      const content = [
        { type: "image", source: { type: "base64", media_type: "image/png", data: PIXEL } },
        { type: "text", text: "image-prompt" },
      ];
      const argv = "claude -p --input-format stream-json --output-format stream-json --verbose";
      const input = `${JSON.stringify({ type: "user", message: { role: "user", content } })}\n`;
      await runTurn(box, cli, argv.split(" "), moves, input);
    }
    return [
      ["user", PIXEL],
      ["user", "image-prompt"],
      ["call", "pixel.png"],
      ["tool", PIXEL],
      ["assistant", "image-answer"],
    ];
  },

  async "too long"(box, cli) {
    const moves = range(20).map((n) => {
      writeFileSync(join(box.project, `${n}.log`), `log-${n}-output\n${"a line\n".repeat(3600)}`);
      return { run: `cat ${n}.log` };
    });
    await runTurn(box, cli, commandOf(cli, "long-prompt"), [...moves, { text: "long-answer" }]);
    return [
      ["user", await fileOf(box, cli, await latestId(box, cli))],
      ["user", "long-prompt"],
      ["call", "cat 0.log"],
      ["tool", "cut for length"],
      ["tool", "log-19-output"],
      ["assistant", "long-answer"],
    ];
  },
};

/** Each gives what another CLI is to get for the `turns` so far. */
const COMPACT: Record<Cli, (box: Sandbox, id: string, turns: Said[]) => Promise<Said[]>> = {
  async claude(box, id) {
    await runTurn(box, "claude", commandOf("claude", "/compact", id), [{ text: "the-summary" }]);
    // Claude keeps the last answer beside its summary.
    return [
      ["user", "the-summary"],
      ["assistant", "first-answer"],
    ];
  },

  // Codex's service encrypts its summary, so the turns themselves go.
  async codex(box, id, turns) {
    box.standIn.route("POST", "/v1/responses", ({ request, openEvents, response }) => {
      const item = JSON.stringify(request.body).includes("compaction_trigger")
        ? { type: "compaction", encrypted_content: "encrypted-summary" }
        : { type: "message", role: "assistant", content: [{ type: "output_text", text: "Done" }] };
      const emit = openEvents();
      emit("response.output_item.done", { item });
      emit("response.completed", { response: { id: "resp" } });
      response.end();
    });
    const limit = "model_auto_compact_token_limit=1";
    await succeed(box, ["codex", "exec", "-c", limit, "resume", id, "compact-prompt"]);
    return [...turns, ["user", "compact-prompt"]];
  },
};

/** The pieces of a request to either service, in order. Those of the CLI's own roles are left out. */
export function saidIn(body: unknown): Said[] {
  type Piece = { type?: string; role?: string; content?: string | Piece[] };
  const { messages, input } = body as { messages?: Piece[]; input?: Piece[] };
  const said = (piece: Piece, role = ""): Said[] => {
    const by = { tool_use: "call", tool_result: "tool" }[piece.type ?? ""] ?? role;
    return ["user", "assistant", "call", "tool"].includes(by)
      ? [[by as Said[0], JSON.stringify(piece)]]
      : [];
  };
  return (messages ?? input ?? []).flatMap((item) => {
    if (item.type?.endsWith("_call")) return said(item, "call");
    if (item.type?.endsWith("_call_output")) return said(item, "tool");
    const pieces = Array.isArray(item.content) ? item.content : [item];
    return pieces.flatMap((piece) => said(piece, item.role));
  });
}

/** Those of `expected` that the request holds in their order. Equal to it when all is well. */
export function foundInOrder(body: unknown, expected: Said[]): Said[] {
  const said = saidIn(body);
  let from = 0;
  return expected.filter(([by, text]) => {
    const at = said.findIndex(
      (piece, n) => n >= from && piece[0] === by && piece[1].includes(text),
    );
    if (at !== -1) from = at + 1;
    return at !== -1;
  });
}

async function latestId(box: Sandbox, cli: Cli): Promise<string> {
  const history = await historyOf(cli);
  return history.latest(directoryOf(box, cli), box.project, { headless: true })!.id;
}

async function fileOf(box: Sandbox, cli: Cli, id: string): Promise<string> {
  return (await historyOf(cli)).read(directoryOf(box, cli), id)!.file;
}

function commandOf(cli: Cli, prompt: string, id?: string): string[] {
  return cli === "claude"
    ? ["claude", "-p", "--allowedTools=Bash", ...(id ? ["--resume", id] : []), "--", prompt]
    : ["codex", "exec", ...(id ? ["resume", id] : []), "--", prompt];
}

async function runTurn(
  box: Sandbox,
  cli: Cli,
  argv: string[],
  moves: Move[],
  input?: string,
): Promise<void> {
  play(box, cli, moves);
  await succeed(box, argv, input);
  answerAsUsual(box);
}

async function succeed(box: Sandbox, argv: string[], input?: string): Promise<void> {
  const { code, stderr } = await box.run(pastShims(box, argv), input ? { input } : {});
  if (code !== 0) throw new Error(`${argv.join(" ")} ended with ${code}:\n${stderr}`);
}

/** So that no rule of the test acts on it. */
function pastShims({ env }: Sandbox, [cli = "", ...args]: string[]): string[] {
  return [findPrograms(cli, env, [])[0]!, ...args];
}

function play(box: Sandbox, cli: Cli, moves: Move[]): void {
  const rest = [...moves];
  const next = (): Move => rest.shift() ?? { text: "Done" };
  if (cli === "claude") {
    playClaude(box, () => {
      const move = next();
      if ("run" in move) return { name: "Bash", input: { command: move.run } };
      return "view" in move ? { name: "Read", input: { file_path: move.view } } : move;
    });
  } else {
    playCodex(box, () => {
      const move = next();
      if ("run" in move)
        return { script: `text((await tools.exec_command({cmd:"${move.run}"})).output)` };
      return "view" in move
        ? { script: `image(await tools.view_image({path:${JSON.stringify(move.view)}}))` }
        : move;
    });
  }
}

function answerAsUsual({ standIn }: Sandbox): void {
  claudeService.addRoutes(standIn);
  codexService.addRoutes(standIn);
}
