import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { SECOND } from "#shared/time.ts";
import { CodeCache } from "./code-cache.ts";

/** For a process that stays, and may be killed. By then all that a start needs has been compiled. */
const SAVE_AFTER = 3 * SECOND;

/** Parts of Node that take milliseconds to load, and that most who import them never call. */
const SLOW_TO_LOAD =
  /^(node:)?(child_process|crypto|https?|net|tls|tty|zlib|readline|worker_threads|(fs|stream)\/\w+)$/;

function onFirstUse(id: string): object {
  let loaded: object | undefined;
  const real = (): object => (loaded ??= require(id) as object);
  return new Proxy(
    {},
    {
      get: (_, key) => Reflect.get(real(), key) as unknown,
      ownKeys: () => Reflect.ownKeys(real()),
      getOwnPropertyDescriptor: (_, key) => ({
        ...Reflect.getOwnPropertyDescriptor(real(), key),
        configurable: true,
      }),
    },
  );
}

/** Runs a built script, and those that it loads from its folder, from the cache. */
export function runBuilt(folder: string, main: string, cacheFile: string): CodeCache {
  // Every other file has the hash of its content in its name.
  const cache = new CodeCache(cacheFile, `${folder} ${statSync(join(folder, main)).ctimeMs}`);
  const modules = new Map<string, { exports: unknown }>();

  function load(id: string): unknown {
    if (SLOW_TO_LOAD.test(id)) return onFirstUse(id);
    if (!id.startsWith("./")) return require(id);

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
