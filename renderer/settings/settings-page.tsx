import "./settings.css";
import { SearchX } from "lucide-react";
import { type ReactNode, useState } from "react";
import { showPage, useNavigation } from "../app/navigation.ts";
import { SearchField } from "../ui/field.tsx";
import { NavItem } from "../ui/nav-item.tsx";
import { Page } from "../ui/page.tsx";
import { showWhenAnswered } from "../ui/show-when-answered.ts";
import { Empty } from "../ui/states.tsx";
import { SECTIONS } from "./sections.ts";
import { SearchContext } from "./setting.tsx";

export default function SettingsPage(): ReactNode {
  const [search, setSearch] = useState("");
  const current = useNavigation(({ section }) => section) ?? SECTIONS[0]?.id;
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const isSearching = words.length > 0;

  return (
    <Page
      title="Settings"
      layout="full"
      tools={
        <div className="settings-search">
          <SearchField label="Search settings" value={search} onChange={setSearch} />
        </div>
      }
    >
      <div className="settings">
        <nav aria-label="Settings sections">
          {SECTIONS.map(({ id, title, icon }) => (
            <NavItem
              key={id}
              icon={icon}
              isCurrent={!isSearching && id === current}
              onPress={() => {
                setSearch("");
                showPage("settings", id);
              }}
            >
              {title}
            </NavItem>
          ))}
        </nav>
        <div
          key={current}
          ref={showWhenAnswered}
          className="settings-body"
          data-searching={isSearching || undefined}
        >
          {SECTIONS.filter(({ id }) => isSearching || id === current).map(({ id, title, View }) => (
            <div key={id} className="settings-section">
              <h2>{title}</h2>
              <SearchContext value={{ words, place: title }}>
                <View />
              </SearchContext>
            </div>
          ))}
          {isSearching && (
            <Empty icon={SearchX} title="No setting matches">
              Try another word, such as “account”, “alert” or “theme”.
            </Empty>
          )}
        </div>
      </div>
    </Page>
  );
}
