import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { ToolAccess } from "#shared/admission/answer.ts";
import { BATCH_DEFAULTS } from "#shared/admission/batch-defaults.ts";
import { BATCH_OPTIONS, type BatchOption } from "#shared/admission/batch-options.ts";
import type { ItemFormat } from "#shared/operations/batches.ts";
import { ChooseButton } from "../ui/choose-path.tsx";
import { optionsOf, Select } from "../ui/select.tsx";
import { Checkbox } from "../ui/toggles.tsx";
import { type Editor, NumberOption, TextOption } from "./draft-field.tsx";
import { defaultsOf, type Draft, usesAgent } from "./draft.ts";
import { TargetFields } from "./target-fields.tsx";

const FORMATS = optionsOf<ItemFormat>({
  csv: "CSV",
  tsv: "TSV",
  xlsx: "Workbook",
  json: "JSON",
  jsonl: "JSON Lines",
  lines: "Plain lines",
});
const ENCODINGS = optionsOf({
  "windows-1252": "Western (windows-1252)",
  "windows-1250": "Central European",
  "windows-1251": "Cyrillic",
  macintosh: "Mac Roman",
  shift_jis: "Japanese",
  gbk: "Chinese, simplified",
  big5: "Chinese, traditional",
  "euc-kr": "Korean",
  "utf-16le": "UTF-16",
});
const QUOTES = optionsOf({ wrap: "Wrap cells", text: "Are text" });
const TOOLS = optionsOf<ToolAccess>({
  none: "None",
  read: "Read the folder",
  edit: "Read and edit the folder",
});

interface DraftFieldsProps {
  draft: Editor<Draft>;
  isNew: boolean;
  /** Those that the latest failure is about. A group that holds one opens. */
  atFault: readonly BatchOption[];
}

export function DraftFields({ draft, isNew, atFault }: DraftFieldsProps): ReactNode {
  const { value, change } = draft;
  const defaults = defaultsOf(value);
  const names = (...options: BatchOption[]): boolean =>
    options.some((option) => atFault.includes(option));

  return (
    <>
      <TextOption
        of={draft}
        name="file"
        placeholder="A workbook, CSV, TSV, JSON or plain lines"
        takesFocus
        after={<ChooseButton kind="file" title="Items" onChoose={(file) => change({ file })} />}
      />
      <TextOption
        of={draft}
        name="prompt"
        rows={3}
        placeholder="Label this as bug, billing or idea: {{text}}"
        hint="{{column}} stands for each item's value. A plain line is {{text}}."
      />
      <div className="columns">
        <TextOption of={draft} name="key" placeholder="Optional, such as id" />
        <TextOption
          of={draft}
          name="job"
          placeholder={defaults.job || "After the file"}
          isDisabled={!isNew}
        />
        <TextOption of={draft} name="out" placeholder={defaults.out || "Beside the file"} />
      </div>
      <TargetFields label="Run on" value={value.target} onChange={(target) => change({ target })} />
      <div className="columns">
        <NumberOption of={draft} name="limit" placeholder="All" min={1} />
        {usesAgent(value) ? (
          <NumberOption
            of={draft}
            name="keep"
            unit="% of each gauge"
            placeholder={String(BATCH_DEFAULTS.keep)}
            min={0}
            max={99}
          />
        ) : (
          <span />
        )}
        <span />
      </div>

      <div className="batch-groups">
        <Group
          title="How the file is read"
          isNamed={names("format", "encoding", "quotes", "sheet")}
        >
          <FileFields draft={draft} />
        </Group>
        <Group title="Checks on each answer" isNamed={names("expect", "schema", "validate")}>
          <TextOption
            of={draft}
            name="expect"
            placeholder="^(bug|billing|idea)$"
            hint="A regular expression."
          />
          <div className="columns">
            <TextOption of={draft} name="schema" placeholder="schema.json" />
            <TextOption of={draft} name="validate" placeholder="Gets the answer on stdin" />
          </div>
        </Group>
        <Group title="Cost and deadline" isNamed={names("perItem", "safety", "replay")}>
          <CostFields draft={draft} />
        </Group>
        <Group
          title="Running"
          isNamed={names(
            "concurrency",
            "retries",
            "timeoutMinutes",
            "maxTokens",
            "effort",
            "tools",
            "allowApiKey",
            "allowOverage",
          )}
        >
          <RunningFields draft={draft} />
        </Group>
      </div>
    </>
  );
}

function Group(props: { title: string; isNamed: boolean; children: ReactNode }): ReactNode {
  // Undefined until it is first opened, and till then its fields are not drawn.
  const [isOpened, setOpened] = useState<boolean>();
  return (
    <details
      className="batch-more"
      open={isOpened || props.isNamed}
      onToggle={({ currentTarget }) => setOpened(currentTarget.open)}
    >
      <summary className="row">
        <ChevronRight />
        {props.title}
      </summary>
      {(isOpened !== undefined || props.isNamed) && <div className="stack">{props.children}</div>}
    </details>
  );
}

function FileFields({ draft }: { draft: Editor<Draft> }): ReactNode {
  const { value, change } = draft;
  return (
    <div className="columns">
      <Select
        label={BATCH_OPTIONS.format.label}
        value={value.format ?? null}
        onChange={(format) => change({ format: format ?? undefined })}
        options={[{ value: null, label: "By its name" }, ...FORMATS]}
      />
      <Select<string | null>
        label={BATCH_OPTIONS.encoding.label}
        value={value.encoding ?? null}
        placeholder={value.encoding}
        onChange={(encoding) => change({ encoding: encoding ?? undefined })}
        options={[{ value: null, label: "UTF-8" }, ...ENCODINGS]}
      />
      <Select
        label={BATCH_OPTIONS.quotes.label}
        value={value.quotes ?? null}
        onChange={(quotes) => change({ quotes: quotes ?? undefined })}
        options={[{ value: null, label: "Ask if in doubt" }, ...QUOTES]}
      />
      <TextOption of={draft} name="sheet" placeholder="By its columns" />
    </div>
  );
}

function CostFields({ draft }: { draft: Editor<Draft> }): ReactNode {
  const { value, change } = draft;
  return (
    <>
      <div className="columns">
        <NumberOption of={draft} name="perItem" unit="tokens" placeholder="Measured" min={0} />
        <NumberOption
          of={draft}
          name="safety"
          placeholder={String(BATCH_DEFAULTS.safety)}
          min={0}
          max={1}
        />
        <NumberOption of={draft} name="replay" unit="× an item" placeholder="Measured" min={0} />
      </div>
      <Checkbox
        label="It cannot wait for the next window"
        isSelected={value.deadline ?? false}
        onChange={(deadline) => change({ deadline })}
      />
      {value.deadline && (
        <TargetFields
          label={BATCH_OPTIONS.reroute.label}
          value={value.reroute ?? {}}
          onChange={(reroute) => change({ reroute })}
        />
      )}
    </>
  );
}

function RunningFields({ draft }: { draft: Editor<Draft> }): ReactNode {
  const { value, change } = draft;
  const target: Editor<Draft["target"]> = {
    value: value.target,
    change: (part) => change({ target: { ...value.target, ...part } }),
  };
  return (
    <>
      <div className="columns">
        <NumberOption
          of={draft}
          name="concurrency"
          placeholder={String(BATCH_DEFAULTS.concurrency)}
          min={1}
          max={64}
        />
        <NumberOption
          of={draft}
          name="retries"
          placeholder={String(BATCH_DEFAULTS.retries)}
          min={0}
          max={10}
        />
        <NumberOption
          of={draft}
          name="timeoutMinutes"
          unit="minutes"
          placeholder={String(BATCH_DEFAULTS.timeoutMinutes)}
          min={0}
        />
      </div>
      <div className="columns">
        <TextOption of={target} name="effort" placeholder="The model's default" />
        {usesAgent(value) ? (
          <Select
            label={BATCH_OPTIONS.tools.label}
            value={value.tools ?? "none"}
            onChange={(tools) => change({ tools })}
            options={TOOLS}
          />
        ) : (
          <NumberOption of={draft} name="maxTokens" unit="tokens" placeholder="Any" min={1} />
        )}
        <span />
      </div>
      {usesAgent(value) &&
        (["allowApiKey", "allowOverage"] as const).map((name) => (
          <Checkbox
            key={name}
            label={BATCH_OPTIONS[name].label}
            isSelected={value[name] ?? false}
            onChange={(isAllowed) => change({ [name]: isAllowed })}
          />
        ))}
    </>
  );
}
