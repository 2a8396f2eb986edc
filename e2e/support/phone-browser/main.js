// Electron's Chromium as a plain browser: no preload, and nothing of the app.
import { X509Certificate } from "node:crypto";
import { app, BrowserWindow, session } from "electron";

// What a user does at the warning about a certificate: go on, if its fingerprint is the one shown.
app.on("certificate-error", (event, _contents, _url, _error, certificate, goOn) => {
  event.preventDefault();
  goOn(new X509Certificate(certificate.data).fingerprint256 === process.env.FINGERPRINT);
});

void app.whenReady().then(() => {
  session.defaultSession.setSpellCheckerLanguages([]);
  session.defaultSession.setSpellCheckerEnabled(false);
  const window = new BrowserWindow({ width: 390, height: 844, useContentSize: true, frame: false });
  return window.loadURL("about:blank");
});
