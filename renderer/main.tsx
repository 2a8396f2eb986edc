import "./ui/base.css";
import { createRoot } from "react-dom/client";
import type { Transport } from "#shared/operations/desktop.ts";
import { App } from "./app/app.tsx";
import { listenForShortcuts } from "./app/shortcuts.ts";
import { connect } from "./data/transport.ts";

declare global {
  interface Window {
    spillway: Transport;
  }
}

connect(window.spillway);
listenForShortcuts();

const root = document.getElementById("root");
if (root) createRoot(root).render(<App />);
