import { resolve } from "node:path";
import react from "@vitejs/plugin-react";
import { defineConfig } from "electron-vite";
import type { Plugin } from "vite";
import { LEAN_LIBRARIES } from "./scripts/lib/lean-libraries.ts";
import { license } from "./scripts/lib/licenses.ts";

/** Hot reloading needs an inline script and a socket, which the page's policy forbids. */
const relaxPolicyForDev: Plugin = {
  name: "relax-policy-for-dev",
  apply: "serve",
  transformIndexHtml: (html) =>
    html.replace("script-src 'self'", "script-src 'self' 'unsafe-inline'; connect-src 'self'"),
};

/**
 * electron-store loads these for schemas and migrations, which our preferences do not use. They are
 * most of the code that would run before the window opens.
 */
const leanPreferences: Plugin = {
  name: "lean-preferences",
  enforce: "pre",
  resolveId: (id, importer) =>
    /^(ajv|semver)/.test(id) && importer?.includes("/node_modules/conf/") ? "\0unused" : null,
  load: (id) => (id === "\0unused" ? "export default null; export const Ajv2020 = null;" : null),
};

export default defineConfig({
  main: {
    plugins: [leanPreferences],
    resolve: { alias: LEAN_LIBRARIES },
    build: {
      externalizeDeps: { exclude: ["@photostructure/sqlite"] },
      license,
      rolldownOptions: {
        input: {
          index: "main/doors/desktop/index.ts",
          "open-window": "main/doors/desktop/open-window.ts",
          "demo-cli": "main/app/demo/cli/index.ts",
        },
        output: {
          // Node starts it faster than a module, and loads only the parts of Electron that are used.
          format: "cjs",
          dynamicImportInCjs: false,
          // One flat folder, so that any chunk finds the page and the CLI by the same relative path.
          chunkFileNames: "[name]-[hash].cjs",
          // Names are kept for stack traces. One letter beyond ASCII would double a file in memory.
          minify: {
            mangle: false,
            compress: true,
            codegen: { removeWhitespace: true, asciiOnly: true },
          },
        },
      },
    },
  },
  preload: {
    // A sandboxed preload cannot be a module.
    build: { rolldownOptions: { input: "preload/index.ts", output: { format: "cjs" } } },
  },
  renderer: {
    root: "renderer",
    plugins: [react(), relaxPolicyForDev],
    build: {
      minify: true,
      license,
      rolldownOptions: {
        input: resolve("renderer/index.html"),
        // Libraries mark their modules for React's server and compiler, neither of which we use.
        checks: { moduleLevelDirective: false },
      },
    },
  },
});
