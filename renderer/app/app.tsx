import "./app.css";
import { type ReactNode, useEffect } from "react";
import type { DesktopState } from "#shared/operations/desktop.ts";
import { useQuery } from "../data/use-query.ts";
import { Boundary } from "../ui/states.tsx";
import { Toasts } from "../ui/toast.tsx";
import { DemoBanner } from "./demo-banner.tsx";
import { Footer } from "./footer.tsx";
import { useNavigation } from "./navigation.ts";
import { loadAhead, onDemand } from "./on-demand.tsx";
import { Overlays } from "./overlays.tsx";
import type { PageEntry } from "./page-entry.ts";
import { PAGES } from "./pages.ts";
import { Sidebar } from "./sidebar.tsx";
import { StoreFailurePage } from "./store-failure-page.tsx";

const WELCOME = {
  id: "welcome",
  View: onDemand(() => import("../welcome/welcome-page.tsx"), { isLoadedAhead: false }),
};

export function App(): ReactNode {
  const desktop = useQuery("desktop_state", {}).data;
  return (
    <>
      {desktop?.storeFailure ? (
        <StoreFailurePage {...desktop.storeFailure} />
      ) : (
        <Shell desktop={desktop} />
      )}
      <Toasts />
    </>
  );
}

function Shell({ desktop }: { desktop: DesktopState | undefined }): ReactNode {
  const chosen = useNavigation(({ page }) => page);
  const page = PAGES.find(({ id }) => id === chosen) ?? (desktop && firstPage(desktop));
  useEffect(() => void loadAhead(), []);

  return (
    <div className="shell">
      {desktop?.demo && <DemoBanner />}
      <Sidebar current={page?.id} />
      <main>
        <Boundary key={page?.id}>{page && <page.View />}</Boundary>
      </main>
      <Footer />
      <Overlays />
    </div>
  );
}

function firstPage({
  demo,
  preferences,
}: DesktopState): Pick<PageEntry, "id" | "View"> | undefined {
  return demo || preferences.welcomed ? PAGES[0] : WELCOME;
}
