import { app, BrowserWindow, session } from "electron";

void app.whenReady().then(() => {
  // Or it would ask an outside host for a dictionary.
  session.defaultSession.setSpellCheckerLanguages([]);
  const window = new BrowserWindow({
    width: 1180,
    height: 760,
    webPreferences: { spellcheck: false },
  });
  return window.loadFile("index.html");
});
