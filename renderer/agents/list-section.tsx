import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../ui/button.tsx";
import { Card, Section } from "../ui/card.tsx";

interface ListSectionProps {
  title: string;
  addLabel: string;
  /** Undefined while nothing can be added. */
  onAdd: (() => void) | undefined;
  whenEmpty: string;
  children: ReactNode[];
}

export function ListSection(props: ListSectionProps): ReactNode {
  const { title, addLabel, onAdd, whenEmpty, children } = props;
  return (
    <Section
      title={title}
      level={3}
      tools={
        <Button size="small" icon={Plus} isDisabled={!onAdd} onPress={onAdd}>
          {addLabel}
        </Button>
      }
    >
      {children.length > 0 ? (
        <Card isList label={title}>
          {children}
        </Card>
      ) : (
        <p className="hint nothing-listed">{whenEmpty}</p>
      )}
    </Section>
  );
}
