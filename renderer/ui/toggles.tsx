import "./toggles.css";
import { Check } from "lucide-react";
import type { ReactNode } from "react";
import * as Aria from "react-aria-components";
import type { Option } from "./select.tsx";

interface ToggleProps {
  label: string;
  isSelected: boolean;
  onChange: (isSelected: boolean) => void;
  isDisabled?: boolean;
}

/** Its label is only read out: the row around it says what it is. */
export function Switch({ label, ...props }: ToggleProps): ReactNode {
  return (
    <Aria.SwitchField {...props} aria-label={label} className="toggle">
      <Aria.SwitchButton className="switch" />
    </Aria.SwitchField>
  );
}

export function Checkbox({ label, hint, ...props }: ToggleProps & { hint?: string }): ReactNode {
  return (
    <Aria.CheckboxField {...props} className="toggle">
      <Aria.CheckboxButton className="checkbox">
        <span className="checkbox-box">
          <Check />
        </span>
        {label}
      </Aria.CheckboxButton>
      {hint && (
        <Aria.Text slot="description" className="hint checkbox-hint">
          {hint}
        </Aria.Text>
      )}
    </Aria.CheckboxField>
  );
}

interface SegmentedProps<Value> {
  label: string;
  value: Value;
  onChange: (value: Value) => void;
  options: readonly Option<Value>[];
}

/** One of a few short choices, all in view. Its label is only read out. */
export function Segmented<Value extends string | number | null>({
  label,
  value,
  onChange,
  options,
}: SegmentedProps<Value>): ReactNode {
  return (
    <Aria.RadioGroup
      className="segmented"
      aria-label={label}
      orientation="horizontal"
      value={String(value)}
      onChange={(key) => {
        const next = options.find((option) => String(option.value) === key);
        if (next) onChange(next.value);
      }}
    >
      {options.map((option) => (
        <Aria.RadioField
          key={String(option.value)}
          value={String(option.value)}
          isDisabled={option.isDisabled}
          className="toggle"
        >
          <Aria.RadioButton className="segment">{option.label}</Aria.RadioButton>
        </Aria.RadioField>
      ))}
    </Aria.RadioGroup>
  );
}
