import { Notification } from "electron";
import { escape } from "es-toolkit";
import { Notices } from "#main/activity/notices.ts";
import { system } from "#main/system/this-system.ts";
import { asset } from "./paths.ts";
import type { Workspace } from "./workspaces.ts";

/** A notification that is garbage-collected no longer hears its click. */
const onScreen = new Set<Notification>();

export function showNotifications({ core, isDemo }: Workspace, onClick: () => void): void {
  for (const { title, body, tone } of new Notices(core.store).claim("desktop")) {
    const notification = new Notification({
      title: isDemo ? `Sample: ${title}` : title,
      // Linux desktops read the body as markup, and a rule's name must stay text.
      body: system.isFreedesktop ? escape(body) : body,
      icon: asset("icon-256.png"),
      silent: tone !== "red",
    });
    onScreen.add(notification);
    notification.on("click", onClick).on("close", () => onScreen.delete(notification));
    notification.show();
  }
}
