import "./page.css";
import type { ReactNode } from "react";
import { showWhenAnswered } from "./show-when-answered.ts";

interface PageProps {
  title: string;
  /** Filters and buttons, at the end of the title bar. */
  tools?: ReactNode;
  /** "column" is centred and scrolls. "full" hands the whole area to its children. */
  layout?: "column" | "full";
  children: ReactNode;
}

export function Page({ title, tools, layout = "column", children }: PageProps): ReactNode {
  return (
    <div className="page">
      <div className="page-head">
        <h1 className="truncate grow">{title}</h1>
        {tools}
      </div>
      <div ref={showWhenAnswered} className="page-body" data-layout={layout}>
        {layout === "column" ? <div className="page-column">{children}</div> : children}
      </div>
    </div>
  );
}
