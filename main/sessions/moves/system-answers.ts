import { system } from "#main/system/this-system.ts";
import { SECOND } from "#shared/time.ts";

/**
 * What the system says about an agent's processes. Without /proc each question starts a process,
 * so it is asked again only once a second, and only while something is going on.
 */
export class SystemAnswers {
  readonly #isLively: () => boolean;
  readonly #known = new Map<string, { answer: unknown; at: number; wasLively: boolean }>();

  constructor(isLively: () => boolean) {
    this.#isLively = isLively;
  }

  to<T>(question: string, ask: () => T): T {
    if (system.processes.answersCheaply) return ask();

    const known = this.#known.get(question);
    const isLively = this.#isLively();
    const isCurrent = known && (Date.now() - known.at < SECOND || !(isLively || known.wasLively));
    if (isCurrent) return known.answer as T;

    const answer = ask();
    this.#known.set(question, { answer, at: Date.now(), wasLively: isLively });
    return answer;
  }
}
