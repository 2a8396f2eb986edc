import { mkdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { Script } from "node:vm";
import { entriesOf, replaceFile } from "#main/system/files.ts";
import { DAY } from "#shared/time.ts";

const KEPT_FOR = 30 * DAY;

interface Header {
  build: string;
  /** Each script's name, and the length of its code. */
  lengths: [string, number][];
}

/**
 * V8's compiled code for the scripts of one build, in one file. Node's own cache needs Node 22,
 * and leaves out the functions that are compiled on first use. A file that is missing, stale,
 * damaged or unwritable costs only time.
 */
export class CodeCache {
  readonly #file: string;
  readonly #build: string;
  readonly #stored: Map<string, Buffer>;
  readonly #compiled = new Map<string, Script>();
  #isBehind = false;

  /** V8 would take the code of any source of the same length, so `build` must change with them. */
  constructor(file: string, build: string) {
    this.#file = file;
    this.#build = build;
    this.#stored = unlessItFails(() => this.#read()) ?? new Map();
  }

  compile(filename: string, source: string): Script {
    const cachedData = this.#stored.get(filename);
    const script = new Script(source, { filename, cachedData });
    this.#isBehind ||= !cachedData || script.cachedDataRejected === true;
    this.#compiled.set(filename, script);
    return script;
  }

  /** Call it late, when the functions that ran have been compiled. */
  save(): void {
    if (this.#isBehind) unlessItFails(() => this.#write());
    this.#isBehind = false;
  }

  #read(): Map<string, Buffer> | undefined {
    const bytes = readFileSync(this.#file);
    const half = bytes.subarray(bytes.length / 2);
    if (half.compare(bytes, 0, half.length) !== 0) return undefined;

    let end = half.indexOf("\n") + 1;
    const { build, lengths } = JSON.parse(half.toString("utf8", 0, end)) as Header;
    if (build !== this.#build) return undefined;
    return new Map(lengths.map(([name, length]) => [name, half.subarray(end, (end += length))]));
  }

  #write(): void {
    for (const [name, script] of this.#compiled) this.#stored.set(name, script.createCachedData());
    const header: Header = {
      build: this.#build,
      lengths: [...this.#stored].map(([name, code]) => [name, code.length]),
    };
    const parts = [Buffer.from(`${JSON.stringify(header)}\n`), ...this.#stored.values()];
    // Not with its parents: making the data folder is the store's job.
    unlessItFails(() => mkdirSync(dirname(this.#file), 0o700));
    // V8 runs damaged code unchecked. Comparing two copies is quicker than loading a checksum.
    replaceFile(this.#file, Buffer.concat([...parts, ...parts]), { mode: 0o600 });
    removeOldCaches(dirname(this.#file));
  }
}

/** Each Node that the user has left behind would else keep its own for good. */
function removeOldCaches(folder: string): void {
  for (const name of entriesOf(folder).filter((entry) => entry.includes(".cache"))) {
    const file = join(folder, name);
    if (statSync(file).mtimeMs < Date.now() - KEPT_FOR) rmSync(file);
  }
}

function unlessItFails<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
