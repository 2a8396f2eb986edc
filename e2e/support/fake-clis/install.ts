import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { REPO } from "../paths.ts";
import { writeNodeProgram } from "../windows.ts";
import type { Behaviour, Behaviours, Call, Wiring } from "./contract.ts";
import { replaceJson } from "./fake-cli.ts";

/** The test's side of the fake programs: puts them in place, steers them, reads their records. */
export class FakeClis {
  readonly #wiring: Wiring;
  readonly #callsDir: string;
  readonly #behaviours: Behaviours = {};

  constructor(wiring: Wiring) {
    this.#wiring = wiring;
    this.#callsDir = join(wiring.stateDir, "calls");
    mkdirSync(this.#callsDir, { recursive: true });
  }

  /** Makes `path` a program that runs `main(wiring)` of `fake-clis/<name>.ts`. */
  install(name: string, path: string): void {
    const source = new URL(`${name}.ts`, import.meta.url).href;
    // No shell in between, which would add to the environment. The cache spares the type stripping.
    const program = `\
require("node:module").enableCompileCache(${JSON.stringify(join(REPO, "node_modules/.cache/fake-clis"))});
import(${JSON.stringify(source)}).then(({ main }) => main(${JSON.stringify(this.#wiring)}));
`;
    writeNodeProgram(path, program);
  }

  behave(providerOrDir: string, behaviour: Behaviour): void {
    this.#behaviours[providerOrDir] = behaviour;
    replaceJson(join(this.#wiring.stateDir, "behaviour.json"), this.#behaviours);
  }

  calls(): Call[] {
    return readdirSync(this.#callsDir)
      .filter((file) => file.endsWith(".json"))
      .sort()
      .map((file) => JSON.parse(readFileSync(join(this.#callsDir, file), "utf8")) as Call);
  }
}
