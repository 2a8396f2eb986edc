import { app, Menu, type MenuItemConstructorOptions as Item } from "electron";
import { system } from "#main/system/this-system.ts";
import type { Destination } from "#shared/operations/desktop.ts";
import type { MainWindow } from "./main-window.ts";

const LINE: Item = { type: "separator" };

export function installMenu(window: MainWindow): void {
  const open = (label: string, key: string, destination: Destination): Item => ({
    id: destination,
    label,
    accelerator: `CmdOrCtrl+${key}`,
    click: () => window.show(destination),
  });
  const settings = open("Settings…", ",", "settings");
  const newRule = open("New Rule…", "N", "new-rule");
  const developer: Item[] = app.isPackaged ? [] : [LINE, { role: "toggleDevTools" }];

  const first: Item[] = system.hasDock
    ? [
        {
          label: app.name,
          submenu: [
            { role: "about" },
            LINE,
            settings,
            LINE,
            { role: "hide" },
            { role: "hideOthers" },
            LINE,
            { role: "quit" },
          ],
        },
        { label: "File", submenu: [newRule, LINE, { role: "close" }] },
      ]
    : [
        {
          label: "&File",
          submenu: [newRule, settings, LINE, { role: "close" }, { role: "quit" }],
        },
      ];

  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...first,
      { role: "editMenu" },
      {
        label: "&View",
        submenu: [
          open("Usage", "U", "usage"),
          open("Quota Rules", "L", "rules"),
          open("Activity", "J", "activity"),
          LINE,
          { role: "resetZoom" },
          { role: "zoomIn" },
          { role: "zoomOut" },
          { role: "togglefullscreen" },
          ...developer,
        ],
      },
      { role: "windowMenu" },
    ]),
  );
}
