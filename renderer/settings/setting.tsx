import { createContext, type ReactNode, use } from "react";
import { Card, Row, Section } from "../ui/card.tsx";

interface Search {
  /** What was typed, in lower case. */
  words: string[];
  /** The titles of the section and the group around a row, which find it too. */
  place: string;
}

export const SearchContext = createContext<Search>({ words: [], place: "" });

interface SettingGroupProps {
  title: string;
  detail?: ReactNode;
  children: ReactNode;
}

/** A card of settings. It hides when the search leaves it no row. */
export function SettingGroup({ title, detail, children }: SettingGroupProps): ReactNode {
  const { words, place } = use(SearchContext);
  return (
    <div className="setting-group">
      <Section title={title} detail={detail} level={3}>
        <Card isList label={title}>
          <SearchContext value={{ words, place: `${place} ${title}` }}>{children}</SearchContext>
        </Card>
      </Section>
    </div>
  );
}

interface SettingProps {
  title: string;
  detail?: ReactNode;
  /** Other words that people would search for. */
  keywords?: string;
  lead?: ReactNode;
  badge?: ReactNode;
  /** Shown at full width under the row. */
  below?: ReactNode;
  /** Its controls. */
  children?: ReactNode;
}

/** A row that the search can find. */
export function Setting(props: SettingProps): ReactNode {
  const { title, detail, keywords, lead, badge, below, children } = props;
  const { words, place } = use(SearchContext);
  const text = [place, title, keywords, typeof detail === "string" ? detail : ""].join(" ");
  if (!words.every((word) => text.toLowerCase().includes(word))) return null;

  return (
    // oxlint-disable-next-line jsx-a11y/prefer-tag-over-role -- not every row holds a form's fields
    <div className="setting" role="group" aria-label={title}>
      <Row
        lead={lead}
        detail={detail}
        title={
          <>
            <span className="truncate">{title}</span>
            {badge}
          </>
        }
      >
        {children}
      </Row>
      {below && <div className="setting-below stack">{below}</div>}
    </div>
  );
}
