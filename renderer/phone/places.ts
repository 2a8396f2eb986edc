import { create } from "zustand";

export type Place = "usage" | "spend" | "decisions" | "settings" | "rules" | "editor";

interface PlaceState {
  place: Place;
  /** From a scanned link, until it is used. */
  code: string | null;
}

/** Each full screen is an entry in the browser's history, so the phone's own Back works. */
export const usePlace = create<PlaceState>(() => ({ place: "usage", code: null }));

function look(): void {
  const code = new URLSearchParams(location.hash.slice(1)).get("pair");
  if (code) history.replaceState(null, "", location.pathname);
  usePlace.setState({
    place: (history.state as Place | null) ?? "usage",
    ...(code && { code }),
  });
}

export function open(place: Place): void {
  history.pushState(place, "");
  look();
}

export function switchTo(place: Place): void {
  history.replaceState(place, "");
  look();
}

export function goBack(): void {
  history.back();
}

addEventListener("popstate", look);
look();
