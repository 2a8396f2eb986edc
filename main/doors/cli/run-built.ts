import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { SECOND } from "#shared/time.ts";
import { CodeCache } from "./code-cache.ts";

/** For a process that stays, and may be killed. By then all that a start needs has been compiled. */
const SAVE_AFTER = 3 * SECOND;

/** Runs a built script, and those that it loads from its folder, from the cache. `outside` loads all else. */
export function runBuilt(
  folder: string,
  main: string,
  cacheFile: string,
  outside: (id: string) => unknown,
): CodeCache {
  // Every other file has the hash of its content in its name.
  const cache = new CodeCache(cacheFile, `${folder} ${statSync(join(folder, main)).ctimeMs}`);
  const modules = new Map<string, { exports: unknown }>();

  function load(id: string): unknown {
    if (!id.startsWith("./")) return outside(id);

    let module = modules.get(id);
    if (!module) {
      modules.set(id, (module = { exports: {} }));
      const file = folder + id.slice(1);
      const source = `(function (exports, require, module, __dirname) {${readFileSync(file, "utf8")}\n})`;
      const run = cache.compile(file, source).runInThisContext() as (...context: unknown[]) => void;
      run(module.exports, load, module, folder);
    }
    return module.exports;
  }
  load.resolve = require.resolve;
  load(main);
  setTimeout(() => cache.save(), SAVE_AFTER).unref();
  return cache;
}
