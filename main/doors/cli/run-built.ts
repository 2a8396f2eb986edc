import { readFileSync } from "node:fs";
import type { CodeCache } from "./code-cache.ts";

/** Runs a built script, and those that it loads from its folder, from the cache. `outside` loads all else. */
export function runBuilt(
  folder: string,
  main: string,
  cache: CodeCache,
  outside: (id: string) => unknown,
): void {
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
}
