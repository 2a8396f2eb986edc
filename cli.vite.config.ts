import { defineConfig } from "vite";
import manifest from "./package.json" with { type: "json" };

// CommonJS, because Node starts it faster than a module, and start-up is most of a shim's cost.
export default defineConfig({
  ssr: { noExternal: true, external: Object.keys(manifest.dependencies) },
  build: {
    ssr: true,
    target: "node20",
    outDir: "out/cli",
    rolldownOptions: {
      input: {
        spillway: "main/cli/spillway.ts",
        shim: "main/cli/shim.ts",
        supervise: "main/cli/supervise.ts",
        scan: "main/cli/scan.ts",
      },
      output: { format: "cjs", entryFileNames: "[name].cjs", chunkFileNames: "[name]-[hash].cjs" },
    },
  },
});
