import "./sidebar.css";
import type { ReactNode } from "react";
import icon from "../../assets/icon.svg";
import { NavItem } from "../ui/nav-item.tsx";
import { AlertCards } from "./alert-cards.tsx";
import { showPage } from "./navigation.ts";
import { PAGES } from "./pages.ts";

export function Sidebar({ current }: { current: string | undefined }): ReactNode {
  return (
    <aside className="sidebar" aria-label="Sidebar">
      <div className="brand">
        <img src={icon} alt="" />
        <strong>Spillway</strong>
      </div>
      <nav aria-label="Pages">
        {PAGES.map(({ id, title, icon: pageIcon }) => (
          <NavItem key={id} icon={pageIcon} isCurrent={id === current} onPress={() => showPage(id)}>
            {title}
          </NavItem>
        ))}
      </nav>
      <AlertCards />
    </aside>
  );
}
