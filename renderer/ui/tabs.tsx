import "./tabs.css";
import type { ReactNode } from "react";
import * as Aria from "react-aria-components";

interface TabsProps<Id> {
  label: string;
  value: Id;
  onChange: (id: Id) => void;
  tabs: readonly { id: Id; label: ReactNode }[];
  /** What the chosen tab shows. */
  children: ReactNode;
}

export function Tabs<Id extends string>(props: TabsProps<Id>): ReactNode {
  const { label, value, onChange, tabs, children } = props;
  return (
    <Aria.Tabs className="tabs" selectedKey={value} onSelectionChange={(id) => onChange(id as Id)}>
      <Aria.TabList className="tab-list" aria-label={label}>
        {tabs.map((tab) => (
          <Aria.Tab key={tab.id} id={tab.id} className="tab">
            {tab.label}
          </Aria.Tab>
        ))}
      </Aria.TabList>
      <Aria.TabPanel key={value} id={value} className="tab-panel">
        {children}
      </Aria.TabPanel>
    </Aria.Tabs>
  );
}
