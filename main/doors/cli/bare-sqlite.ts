// Stands for the SQLite package in the builds. Resolving that package and loading its
// wrapper takes longer than a launch's whole decision, and we use only the addon's own class.
import { join } from "node:path";
import type * as sqlite from "@photostructure/sqlite";
import type loadAddon from "node-gyp-build";
import { statOf } from "#main/system/files.ts";
import { NATIVE_BUILD } from "#main/system/this-system.ts";

const PACKAGE = "@photostructure/sqlite";
const USUAL_BUILD = `prebuilds/${NATIVE_BUILD}/@photostructure+sqlite.glibc.node`;

function load(folder = ""): unknown {
  try {
    const addon = { exports: {} };
    process.dlopen(addon, join(folder, USUAL_BUILD));
    return addon.exports;
  } catch {
    // The search for a build that suits, such as musl's, adds a twentieth to a launch.
    return (require("node-gyp-build") as typeof loadAddon)(folder);
  }
}

const folders = (require.resolve.paths(PACKAGE) ?? []).map((parent) => join(parent, PACKAGE));

const classes = load(folders.find(statOf)) as typeof sqlite;

// The addon holds its other classes weakly. Once they were collected, every query would fail.
export const DatabaseSync = Object.assign(classes.DatabaseSync, { classes });
