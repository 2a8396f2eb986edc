import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";
import { license } from "./scripts/lib/licenses.ts";

// Apart from the window's build, so that the server hands out none of the window's own pages.
export default defineConfig({
  root: "renderer/phone",
  plugins: [react()],
  build: {
    outDir: "../../out/phone",
    emptyOutDir: true,
    license,
    // The page's policy allows no data: URL.
    assetsInlineLimit: 0,
    // One script, so that no screen has to be fetched while the desktop is out of reach.
    chunkSizeWarningLimit: 1000,
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
});
