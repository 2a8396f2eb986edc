import "./card.css";
import type { ReactNode } from "react";

interface CardProps {
  children: ReactNode;
  /** No padding, and a line between its children: for rows or a table. */
  isList?: boolean;
  /** Makes it a named group. */
  label?: string;
}

export function Card({ children, isList, label }: CardProps): ReactNode {
  return (
    <div className="card" data-list={isList} role={label && "group"} aria-label={label}>
      {children}
    </div>
  );
}

interface RowProps {
  title: ReactNode;
  detail?: ReactNode;
  lead?: ReactNode;
  /** The controls at its end. */
  children?: ReactNode;
}

/** One line of a list card. */
export function Row({ title, detail, lead, children }: RowProps): ReactNode {
  return (
    <div className="card-row">
      {lead}
      <div className="grow">
        <div className="card-row-title">{title}</div>
        {detail && <div className="hint">{detail}</div>}
      </div>
      {children && <div className="card-row-end">{children}</div>}
    </div>
  );
}

interface SectionProps {
  title: string;
  detail?: ReactNode;
  tools?: ReactNode;
  children: ReactNode;
  level?: 2 | 3;
}

/** A heading over some cards. */
export function Section({ title, detail, tools, children, level = 2 }: SectionProps): ReactNode {
  const Heading = `h${level}` as const;
  return (
    <section className="section">
      <div className="row">
        <div className="grow">
          <Heading>{title}</Heading>
          {detail && <p className="hint">{detail}</p>}
        </div>
        {tools}
      </div>
      {children}
    </section>
  );
}
