import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { brotliDecompressSync } from "node:zlib";
import { REAL_CLIS } from "../paths.ts";

/** Grok's own launcher would unpack its program anew into every throwaway home. */
export function unpackedGrok(): string {
  const folder = join(REAL_CLIS, `../@xai-official/grok-${process.platform}-${process.arch}`);
  const program = join(folder, "unpacked/grok");
  if (existsSync(program)) return program;

  const draft = `${program}.${process.pid}`;
  mkdirSync(dirname(program), { recursive: true });
  writeFileSync(draft, brotliDecompressSync(readFileSync(join(folder, "bin/grok.br"))), {
    mode: 0o755,
  });
  renameSync(draft, program);
  return program;
}
