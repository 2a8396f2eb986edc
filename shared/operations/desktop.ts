import { z } from "zod";
import type { Events } from "./events.ts";
import { Nothing, type OperationTable } from "./operation.ts";
import type { Reply } from "./table.ts";

const Preferences = z.strictObject({
  theme: z.enum(["system", "light", "dark"]),
  keepInTray: z.boolean(),
  startAtLogin: z.boolean(),
  welcomed: z.boolean().describe("Whether the first-run page has been left."),
});

const StoreFailure = z.object({ message: z.string(), isDamaged: z.boolean() });

const DesktopState = z.object({
  version: z.string(),
  demo: z.boolean(),
  dataFolder: z.string(),
  storeFailure: StoreFailure.nullable(),
  loginAwaitsApproval: z.boolean(),
  preferences: Preferences,
});

const SignIn = z.object({
  state: z.enum(["running", "done", "failed"]),
  link: z.string().nullable().describe("The sign-in page that the CLI printed."),
});

export type Preferences = z.output<typeof Preferences>;
export type StoreFailure = z.output<typeof StoreFailure>;
export type DesktopState = z.output<typeof DesktopState>;
export type SignIn = z.output<typeof SignIn>;

const forWindow = { effect: "write", callers: ["window"] } as const;

/** What only the desktop app can do. */
export const desktopOperations = {
  desktop_state: {
    summary: "The app's preferences, and whether it shows sample data.",
    input: Nothing,
    output: DesktopState,
    effect: "read",
    callers: ["window"],
  },
  desktop_preferences_set: {
    summary: "Change the preferences passed.",
    input: Preferences.partial(),
    output: Nothing,
    ...forWindow,
  },
  desktop_unsaved_set: {
    summary: "Say whether the window holds an edit that quitting would lose.",
    input: z.strictObject({ isUnsaved: z.boolean() }),
    output: Nothing,
    ...forWindow,
  },
  desktop_choose_path: {
    summary: "Ask for a folder, a file, or where to save one. The path is null when cancelled.",
    input: z.strictObject({
      kind: z.enum(["folder", "file", "save"]),
      title: z.string(),
      defaultPath: z.string().optional(),
      extensions: z.array(z.string()).optional(),
    }),
    output: z.object({ path: z.string().nullable() }),
    ...forWindow,
  },
  desktop_show_data_folder: {
    summary: "Open the data folder in the file manager.",
    input: Nothing,
    output: Nothing,
    ...forWindow,
  },
  desktop_show_file: {
    summary: "Show a file in the file manager.",
    input: z.strictObject({ path: z.string() }),
    output: Nothing,
    ...forWindow,
  },
  desktop_reopen_store: {
    summary: "Try again to open a store that could not be opened.",
    input: Nothing,
    output: Nothing,
    ...forWindow,
  },
  desktop_recover_store: {
    summary: "Set a damaged store aside, and open a new one with all that can still be read.",
    input: Nothing,
    output: z.object({ keptAs: z.string(), rules: z.int() }),
    ...forWindow,
  },
  desktop_demo: {
    summary: "Show sample accounts in place of the user's own, or go back.",
    input: z.strictObject({ on: z.boolean() }),
    output: Nothing,
    ...forWindow,
  },
  sign_in_start: {
    summary: "Run the CLI's own sign-in for an account, in place of any that is running.",
    input: z.strictObject({
      accountId: z.string(),
      columns: z.int().positive(),
      rows: z.int().positive(),
    }),
    output: Nothing,
    ...forWindow,
  },
  sign_in_type: {
    summary: "Type into the running sign-in.",
    input: z.strictObject({ text: z.string() }),
    output: Nothing,
    ...forWindow,
  },
  sign_in_open_link: {
    summary: "Open the page that the running sign-in printed, in the user's browser.",
    input: Nothing,
    output: Nothing,
    ...forWindow,
  },
  sign_in_cancel: {
    summary: "End the running sign-in.",
    input: Nothing,
    output: Nothing,
    ...forWindow,
  },
} as const satisfies OperationTable;

/** What the menu, the tray or a notification asks the window to show. */
export type Destination = "usage" | "rules" | "new-rule" | "activity" | "settings";

export interface WindowEvents extends Events {
  navigate: Destination;
  "sign-in": SignIn & { output: string };
}

/** How a page reaches the core: through the preload in the window, over HTTP on the phone. */
export interface Transport {
  call(name: string, input: unknown): Promise<Reply>;
  subscribe(listener: (name: string, payload: unknown) => void): () => void;
}

/** What the preload hands the window. A reply is JSON, since Electron copies an object slowly. */
export interface Bridge extends Pick<Transport, "subscribe"> {
  call(name: string, input: unknown): Promise<string>;
}

export type IpcChannel = "spillway:call" | "spillway:event";
