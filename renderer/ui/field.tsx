import "./field.css";
import { Search, X } from "lucide-react";
import type { ReactNode } from "react";
import * as Aria from "react-aria-components";
import { IconButton } from "./button.tsx";

export interface FieldProps {
  label: string;
  /** The label is then only read out. */
  hideLabel?: boolean;
  hint?: ReactNode;
  error?: string | undefined;
  isDisabled?: boolean;
}

/** The label, hint and error around a control. It goes inside a React Aria field. */
export function FieldFrame({
  label,
  hideLabel,
  hint,
  error,
  children,
}: FieldProps & { children: ReactNode }): ReactNode {
  return (
    <>
      {hideLabel ? (
        <Aria.VisuallyHidden>
          <Aria.Label>{label}</Aria.Label>
        </Aria.VisuallyHidden>
      ) : (
        <Aria.Label className="field-label">{label}</Aria.Label>
      )}
      {children}
      {hint && !error && (
        <Aria.Text slot="description" className="hint">
          {hint}
        </Aria.Text>
      )}
      <Aria.FieldError className="field-error">{error}</Aria.FieldError>
    </>
  );
}

interface TextFieldProps extends FieldProps {
  value: string;
  onChange: (value: string) => void;
  placeholder?: string;
  maxLength?: number;
  /** More than one makes it a text area. */
  rows?: number;
  takesFocus?: boolean;
  /** Shows dots in place of what is typed. */
  isSecret?: boolean;
  /** A button beside the input. */
  after?: ReactNode;
}

export function TextField(props: TextFieldProps): ReactNode {
  const { value, onChange, placeholder, maxLength, rows = 1, takesFocus, after } = props;
  return (
    <Aria.TextField
      className="field"
      value={value}
      onChange={onChange}
      maxLength={maxLength}
      type={props.isSecret ? "password" : "text"}
      // oxlint-disable-next-line jsx-a11y/no-autofocus -- a dialog's first field
      autoFocus={takesFocus}
      isDisabled={props.isDisabled}
      isInvalid={Boolean(props.error)}
      validationBehavior="aria"
    >
      <FieldFrame {...props}>
        <div className="row">
          {rows > 1 ? (
            <Aria.TextArea className="control" rows={rows} placeholder={placeholder} />
          ) : (
            <Aria.Input className="control" placeholder={placeholder} />
          )}
          {after}
        </div>
      </FieldFrame>
    </Aria.TextField>
  );
}

interface NumberFieldProps extends FieldProps {
  /** Null while it is empty. */
  value: number | null;
  onChange: (value: number | null) => void;
  min?: number;
  max?: number;
  unit?: string;
  placeholder?: string;
}

export function NumberField(props: NumberFieldProps): ReactNode {
  const { value, onChange, min, max, unit, placeholder } = props;

  // React Aria commits on blur, which never comes when Escape closes a popover around it.
  function commitWhole(typed: string): void {
    if (/^\d+$/.test(typed) && Number(typed) >= (min ?? 0)) {
      onChange(Math.min(Number(typed), max ?? Infinity));
    }
  }

  return (
    <Aria.NumberField
      className="field"
      value={value ?? Number.NaN}
      onChange={(next) => onChange(Number.isNaN(next) ? null : next)}
      minValue={min}
      maxValue={max}
      formatOptions={{ useGrouping: false }}
      isWheelDisabled
      isDisabled={props.isDisabled}
      isInvalid={Boolean(props.error)}
      validationBehavior="aria"
    >
      <FieldFrame {...props}>
        <Aria.Group className="control">
          <Aria.Input
            placeholder={placeholder}
            onChange={({ target }) => commitWhole(target.value)}
          />
          {unit && <span className="hint">{unit}</span>}
        </Aria.Group>
      </FieldFrame>
    </Aria.NumberField>
  );
}

interface SearchFieldProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
}

export function SearchField({ label, value, onChange }: SearchFieldProps): ReactNode {
  return (
    <Aria.SearchField className="control search" aria-label={label} {...{ value, onChange }}>
      <Search />
      <Aria.Input placeholder={label} />
      {value && <IconButton icon={X} label="Clear the search" />}
    </Aria.SearchField>
  );
}
