import "./phone.css";
import type { ReactNode } from "react";
import { useQuery } from "../data/use-query.ts";
import { Boundary } from "../ui/states.tsx";
import { Toasts } from "../ui/toast.tsx";
import { ActivityScreen, DECISIONS } from "./activity-screen.tsx";
import { EditorScreen } from "./editor-screen.tsx";
import { useKeptEdit } from "./kept-edit.ts";
import { PairScreen } from "./pair-screen.tsx";
import { usePairing } from "./pairing.ts";
import { usePlace } from "./places.ts";
import { RulesScreen } from "./rules-screen.tsx";
import { SettingsScreen } from "./settings-screen.tsx";

export function PhoneApp(): ReactNode {
  const isPaired = usePairing(({ token }) => token !== null);
  return (
    <>
      {isPaired && <StandingQuestions />}
      <Boundary>
        <CurrentScreen />
      </Boundary>
      <Toasts />
    </>
  );
}

/** Keeps every screen's data at hand, for when the computer is away. */
function StandingQuestions(): ReactNode {
  useQuery("usage_overview", {});
  useQuery("quota_rules_list", {});
  useQuery("launch_controls", {});
  useQuery("providers_list", {});
  useQuery("activity_list", DECISIONS);
  return null;
}

function CurrentScreen(): ReactNode {
  const { place, code } = usePlace();
  const isPaired = usePairing(({ token }) => token !== null);
  const edit = useKeptEdit((kept) => kept.edit);

  if (!isPaired) return <PairScreen key={code} scanned={code} />;
  switch (place) {
    case "usage":
    case "spend":
    case "decisions":
      return <ActivityScreen tab={place} />;
    case "settings":
      return <SettingsScreen />;
    case "rules":
    case "editor":
      return place === "editor" && edit ? <EditorScreen edit={edit} /> : <RulesScreen />;
  }
}
