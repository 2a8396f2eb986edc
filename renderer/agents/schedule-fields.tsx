import type { ReactNode } from "react";
import { SCHEDULE_DEFAULTS } from "#shared/agents/defaults.ts";
import type { Schedule } from "#shared/agents/definitions.ts";
import { localTimeZone } from "#shared/agents/vocabulary.ts";
import { formatInstant } from "#shared/time.ts";
import { useQuery } from "../data/use-query.ts";
import { Button } from "../ui/button.tsx";
import { TextField } from "../ui/field.tsx";
import { Select } from "../ui/select.tsx";
import { Checkbox } from "../ui/toggles.tsx";

const WEEKDAYS = "0 9 * * 1-5";

const PRESETS = [
  { value: "0 * * * *", label: "Every hour" },
  { value: "0 3 * * *", label: "Every night" },
  { value: WEEKDAYS, label: "Weekdays" },
  { value: "0 9 * * 1", label: "Every Monday" },
  { value: "0 9 1 * *", label: "Every month" },
];

interface ScheduleFieldsProps<Value> {
  value: Value;
  onChange: (schedule: Schedule | null) => void;
}

export function ScheduleFields({
  value,
  onChange,
}: ScheduleFieldsProps<Schedule | null>): ReactNode {
  const first = { cron: WEEKDAYS, timeZone: localTimeZone(), ...SCHEDULE_DEFAULTS };
  return (
    <>
      <Checkbox
        label="On a schedule"
        isSelected={value !== null}
        onChange={(on) => onChange(on ? first : null)}
      />
      {value && <Times value={value} onChange={onChange} />}
    </>
  );
}

function Times({ value, onChange }: ScheduleFieldsProps<Schedule>): ReactNode {
  const { cron, timeZone, catchUp } = value;
  const preview = useQuery("schedule_preview", { cron, timeZone }).data;
  const [next] = preview?.next ?? [];

  return (
    <div className="schedule-times">
      <div className="columns">
        <Select
          label="How often"
          hideLabel
          placeholder="Custom"
          options={PRESETS}
          value={cron}
          onChange={(preset) => onChange({ ...value, cron: preset })}
        />
        <TextField
          label="Cron expression"
          hideLabel
          maxLength={200}
          value={cron}
          onChange={(typed) => onChange({ ...value, cron: typed })}
        />
      </div>
      <output className="hint toned" data-tone={preview?.isValid === false ? "red" : "neutral"}>
        {preview?.text}
        {next && `. Next: ${formatInstant(Date.parse(next))}`}
      </output>
      {timeZone !== localTimeZone() && (
        <Button size="small" onPress={() => onChange({ ...value, timeZone: localTimeZone() })}>
          Use {localTimeZone()} time
        </Button>
      )}
      <Checkbox
        label="Make up a missed time, once"
        isSelected={catchUp}
        onChange={(on) => onChange({ ...value, catchUp: on })}
      />
    </div>
  );
}
