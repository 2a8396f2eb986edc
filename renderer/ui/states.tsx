import "./states.css";
import { CircleAlert, Info, type LucideIcon, TriangleAlert } from "lucide-react";
import { Component, type ReactNode } from "react";
import { type Failure, messageOf } from "#shared/operations/errors.ts";
import type { Query } from "../data/use-query.ts";
import { IconTile } from "./badge.tsx";
import { Button } from "./button.tsx";
import type { Tone } from "./tone.ts";

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
  actions?: ReactNode;
  tone?: Tone;
}

export function Empty({ icon, title, children, actions, tone }: EmptyProps): ReactNode {
  return (
    <div className="empty" role={tone === "red" ? "alert" : undefined}>
      <IconTile icon={icon} tone={tone} />
      <strong>{title}</strong>
      {children && <div className="empty-text">{children}</div>}
      {actions && <div className="row">{actions}</div>}
    </div>
  );
}

export function Loading(): ReactNode {
  return (
    <output className="loading" aria-label="Loading">
      <span />
      <span />
      <span />
    </output>
  );
}

function Failed({ message, onRetry }: { message: string; onRetry: () => void }): ReactNode {
  return (
    <Empty
      icon={CircleAlert}
      tone="red"
      title="This could not be shown"
      actions={<Button onPress={onRetry}>Try again</Button>}
    >
      {message}
    </Empty>
  );
}

interface LoadedProps<Data> {
  query: Query<Data>;
  children: (data: Data) => ReactNode;
}

/** A query's loading and error states, so that its children need only handle the data. */
export function Loaded<Data>({ query, children }: LoadedProps<Data>): ReactNode {
  const { data, error, reload } = query;
  if (data === undefined) {
    return error ? <Failed message={error.message} onRetry={reload} /> : <Loading />;
  }
  return (
    <>
      {error && <Callout tone="red">This may be out of date. {error.message}</Callout>}
      {children(data)}
    </>
  );
}

const CALLOUT_ICONS = { neutral: Info, calm: Info, amber: TriangleAlert, red: CircleAlert };

interface CalloutProps {
  children: ReactNode;
  tone?: Tone;
  action?: ReactNode;
}

export function Callout({ children, tone = "neutral", action }: CalloutProps): ReactNode {
  const Icon = CALLOUT_ICONS[tone];
  return (
    <div className="callout" data-tone={tone} role={tone === "red" ? "alert" : undefined}>
      <Icon />
      <div className="grow">{children}</div>
      {action}
    </div>
  );
}

export function ErrorCallout({ error }: { error: Failure | undefined }): ReactNode {
  return error && <Callout tone="red">{error.message}</Callout>;
}

/** Keeps a fault in one part of the window from blanking the rest. */
export class Boundary extends Component<{ children: ReactNode }, { message: string | null }> {
  override state: { message: string | null } = { message: null };

  static getDerivedStateFromError(error: unknown): { message: string } {
    return { message: messageOf(error) };
  }

  override render(): ReactNode {
    const { message } = this.state;
    if (message === null) return this.props.children;
    return <Failed message={message} onRetry={() => this.setState({ message: null })} />;
  }
}
