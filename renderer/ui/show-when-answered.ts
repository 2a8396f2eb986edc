import { firstAnswers } from "../data/queries.ts";

/** A ref for a page or a dialog. It is unseen while its parts arrive, which would push one another about. */
export function showWhenAnswered(element: HTMLElement | null): void {
  element?.toggleAttribute("data-arriving", true);
  void firstAnswers().then(() => element?.removeAttribute("data-arriving"));
}
