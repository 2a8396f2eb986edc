#!/usr/bin/env node
// Built as `spillway.cjs`, `supervise.cjs` and the like. Each runs its namesake `NAME-main.cjs` from
// V8's compiled code, since compiling would take longer than most commands' work.
import { basename, join } from "node:path";
import { dataFolder } from "#main/store/data-folder.ts";
import { runBuilt } from "./run-built.ts";

const name = basename(import.meta.filename, ".cjs");

// Each command calls other functions, so each has a cache of its own, named by its first words.
const NAMING_WORDS: Record<string, number> = { spillway: 2, shim: 1 };
const words = process.argv.slice(2, 2 + (NAMING_WORDS[name] ?? 0));
const cacheName = [name, ...words.filter((word) => /^[a-z-]+$/.test(word)), process.version];
const cacheFolder =
  process.env.SPILLWAY_TEST_CODE_CACHE || join(dataFolder(process.env), "code-cache");

const cache = runBuilt(
  import.meta.dirname,
  `./${name}-main.cjs`,
  join(cacheFolder, `${cacheName.join("_")}.cache`),
);
// A mistyped command leaves no file.
process.once("exit", (code) => code === 0 && cache.save());
