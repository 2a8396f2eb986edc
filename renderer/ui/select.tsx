import "./select.css";
import "./popover.css";
import { Check, ChevronsUpDown } from "lucide-react";
import type { ReactNode } from "react";
import * as Aria from "react-aria-components";
import { FieldFrame, type FieldProps } from "./field.tsx";

export interface Option<Value> {
  value: Value;
  label: string;
  /** A second line. For a disabled option, why it cannot be chosen. */
  hint?: string | undefined;
  isDisabled?: boolean;
}

interface SelectProps<Value> extends FieldProps {
  value: Value;
  onChange: (value: Value) => void;
  options: readonly Option<Value>[];
  placeholder?: string;
}

/** Null is a value like any other, for choices such as "All groups". */
export function Select<Value extends string | number | null>(props: SelectProps<Value>): ReactNode {
  const { value, onChange, options, placeholder = "Choose…" } = props;
  const chosen = options.find((option) => option.value === value);

  return (
    <Aria.Select
      className="field"
      value={chosen ? keyOf(chosen) : null}
      onChange={(key) => {
        const next = options.find((option) => keyOf(option) === key);
        if (next) onChange(next.value);
      }}
      disabledKeys={options.filter(({ isDisabled }) => isDisabled).map(keyOf)}
      isDisabled={props.isDisabled}
      isInvalid={Boolean(props.error)}
      validationBehavior="aria"
    >
      <FieldFrame {...props}>
        <Aria.Button className="control">
          <Aria.SelectValue className="select-value truncate grow">
            {chosen?.label ?? placeholder}
          </Aria.SelectValue>
          <ChevronsUpDown />
        </Aria.Button>
      </FieldFrame>
      <Aria.Popover className="popover options-popover" offset={4}>
        <Aria.ListBox className="options">
          {options.map((option) => (
            <Aria.ListBoxItem
              key={keyOf(option)}
              id={keyOf(option)}
              textValue={option.label}
              className="option"
            >
              <span className="option-text">
                <Aria.Text slot="label">{option.label}</Aria.Text>
                {option.hint && (
                  <Aria.Text slot="description" className="hint">
                    {option.hint}
                  </Aria.Text>
                )}
              </span>
              {option === chosen && <Check />}
            </Aria.ListBoxItem>
          ))}
        </Aria.ListBox>
      </Aria.Popover>
    </Aria.Select>
  );
}

function keyOf({ value }: Option<unknown>): string {
  return encodeURIComponent(JSON.stringify(value));
}

/** Options from a table of labels, in its order. */
export function optionsOf<Value extends string>(labels: Record<Value, string>): Option<Value>[] {
  return (Object.keys(labels) as Value[]).map((value) => ({ value, label: labels[value] }));
}
