import { Notification } from "electron";
import { attempt, escape } from "es-toolkit";
import { type About, Notices } from "#main/activity/notices.ts";
import { system } from "#main/system/this-system.ts";
import { asset } from "./paths.ts";
import type { Workspace } from "./workspaces.ts";

/** A notification that is garbage-collected no longer hears its click. */
const onScreen = new Set<Notification>();

interface Listeners {
  onClick: () => void;
  /** The system did not show it, as macOS does not for an unsigned app. It is now a card. */
  onUnshown: (title: string) => void;
}

export function showNotifications(
  { core, isDemo }: Workspace,
  { onClick, onUnshown }: Listeners,
): void {
  const notices = new Notices(core.store);
  for (const notice of notices.claim("desktop")) {
    const title = isDemo ? `Sample: ${notice.title}` : notice.title;
    const notification = new Notification({
      title,
      // Linux desktops read the body as markup, and a rule's name must stay text.
      body: system.isFreedesktop ? escape(notice.body) : notice.body,
      icon: asset("icon-256.png"),
      silent: notice.tone !== "red",
    });
    const showAnotherWay = (): void => {
      if (!onScreen.delete(notification)) return;
      onUnshown(title);
      const about = notice.about === null ? undefined : (JSON.parse(notice.about) as About);
      // The failure can come after the store has closed.
      attempt(() => notices.postCard({ ...notice, about }));
    };
    onScreen.add(notification);
    notification.on("click", onClick).on("close", () => onScreen.delete(notification));
    notification.on("failed", showAnotherWay).show();
    if (!Notification.isSupported()) showAnotherWay();
  }
}
