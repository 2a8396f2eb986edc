import { defineConfig, type OxlintOverride } from "oxlint";

/** The folders of `main/`. Each may import only those before it. */
const LAYERS = [
  "system",
  "store",
  "activity",
  "providers",
  "quota",
  "projects",
  "policy",
  "launch",
  "sessions",
  "spend",
  "automation",
  "batch",
  "setup",
  "app",
  "doors",
];

interface Ban {
  group: string[];
  message: string;
}

const ban = (message: string, ...group: string[]): Ban => ({ group, message });

const NODE = ban("This layer runs without Node.", "node:*");
const REACT = ban("shared/ is pure.", "react", "react-*");
const MAIN = ban("Reach the core through an operation.", "#main/**", "**/main/**");
const RENDERER = ban("Only the renderer imports the renderer.", "#renderer/**", "**/renderer/**");
const TESTS = ban("Source does not import test support.", "#e2e/**", "**/e2e/**");
const DESKTOP = ban("The other doors run without Electron.", "**/desktop/**");
const ELECTRON = ban(
  "Only main/doors/desktop and preload import Electron.",
  "electron",
  "electron/*",
  "electron-store",
);
const ONE_PROVIDER = ban(
  "Ask the Provider interface, not one provider.",
  "#main/providers/*/**",
  "**/providers/*/**",
  "!#main/providers/history/**",
  "!#main/providers/sharing/*",
);

const WHICH_SYSTEM = {
  object: "process",
  property: "platform",
  message: "Ask `system`, from main/system/this-system.ts, which tests can switch.",
};

function forbid(files: string, ...patterns: Ban[]): OxlintOverride {
  return { files: [files], rules: { "no-restricted-imports": ["error", { patterns }] } };
}

function layerRule(layer: string, position: number): OxlintOverride {
  const later = LAYERS.slice(position + 1).map((folder) =>
    ban(
      `main/${layer} comes before main/${folder}, and may not import it.`,
      ...["#main/", "../", "../../", "../../../"].map((start) => `${start}${folder}/**`),
    ),
  );
  const providers = layer === "providers" ? [] : [ONE_PROVIDER];
  return forbid(`main/${layer}/**`, ELECTRON, DESKTOP, RENDERER, TESTS, ...providers, ...later);
}

export default defineConfig({
  plugins: ["typescript", "unicorn", "oxc", "import", "react", "jsx-a11y"],
  categories: { correctness: "error" },
  rules: {
    "import/no-cycle": "error",
    eqeqeq: ["error", "always", { null: "ignore" }],
    "no-shadow": "error",
    "prefer-const": "error",
    "no-nested-ternary": "error",
    "typescript/no-explicit-any": "error",
    "typescript/no-non-null-assertion": "error",
    "typescript/explicit-module-boundary-types": "error",
    "typescript/switch-exhaustiveness-check": [
      "error",
      { considerDefaultExhaustiveForUnions: true },
    ],
    "typescript/no-misused-promises": "error",
    "react/rules-of-hooks": "error",
    "react/no-danger": "error",
  },
  overrides: [
    forbid("shared/**", NODE, ELECTRON, MAIN, RENDERER, TESTS, REACT),
    {
      files: ["shared/**"],
      rules: {
        "no-restricted-globals": ["error", "process", "window", "document", "fetch", "Buffer"],
      },
    },
    forbid("main/**", ban("Give this folder a place among LAYERS, in oxlint.config.ts.", "**")),
    ...LAYERS.map(layerRule),
    forbid("main/doors/desktop/**", RENDERER, TESTS, ONE_PROVIDER),
    { files: ["main/**"], rules: { "no-restricted-properties": ["error", WHICH_SYSTEM] } },
    { files: ["main/system/this-system.ts"], rules: { "no-restricted-properties": "off" } },
    forbid("preload/**", NODE, MAIN, RENDERER, TESTS),
    forbid("renderer/**", NODE, ELECTRON, MAIN, TESTS),
    {
      files: ["**/*.test.ts", "**/*.test.tsx", "**/fixtures.ts", "e2e/**"],
      rules: {
        "no-restricted-imports": "off",
        "no-restricted-globals": "off",
        "no-restricted-properties": "off",
        "typescript/explicit-module-boundary-types": "off",
        "typescript/no-non-null-assertion": "off",
        "react/rules-of-hooks": "off",
      },
    },
  ],
});
