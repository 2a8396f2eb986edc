/** Enough of a CLI's flags to tell its values from its words. An unknown flag takes no value. */
export interface Grammar {
  /** Other spellings, to the name that the code uses. */
  aliases: Readonly<Record<string, string>>;
  takeValue: readonly string[];
  mayTakeValue?: readonly string[];
  takeList?: readonly string[];
  /** As in Go programs, where `-model` is `--model`. */
  longFlagsTakeOneDash?: true;
}

export interface Flag {
  name: string;
  values: string[];
  /** As it was typed. */
  text: string[];
}

type Part = Flag | { word: string; literal: boolean; text: string[] } | { text: ["--"] };

/** Another program's arguments, read so that one flag can change and all else stays as typed. */
export class CommandLine {
  readonly flags: Flag[];
  /** Subcommands and prompts. */
  readonly words: string[];
  /** The words before any `--`, which alone can be subcommands. */
  readonly leadingWords: string[];
  readonly #parts: Part[];

  constructor(args: readonly string[], grammar: Grammar) {
    this.#parts = [...partsOf([...args], grammar)];
    const words = this.#parts.filter((part) => "word" in part);
    this.flags = this.#parts.filter((part) => "name" in part);
    this.words = words.map(({ word }) => word);
    this.leadingWords = words.filter(({ literal }) => !literal).map(({ word }) => word);
  }

  has(...names: string[]): boolean {
    return this.flags.some(({ name }) => names.includes(name));
  }

  values(name: string): string[] {
    return this.flags.filter((flag) => flag.name === name).flatMap(({ values }) => values);
  }

  /** The last one given wins. */
  value(name: string): string | null {
    return this.values(name).at(-1) ?? null;
  }

  /** The first flag that is not among `known`. */
  flagOutside(known: readonly string[]): string | undefined {
    return this.flags.find(({ name }) => !known.includes(name))?.name;
  }

  /**
   * The arguments with `text` in place of each matching flag, or in front when there is none.
   * Replacing in place matters: a list flag before it would otherwise swallow the prompt.
   */
  with(
    text: readonly string[],
    matches: (flag: Flag) => boolean = ({ name }) => name === text[0],
  ): string[] {
    const args = this.#parts.flatMap((part) =>
      "name" in part && matches(part) ? text : part.text,
    );
    return this.flags.some(matches) ? args : [...text, ...args];
  }
}

function* partsOf(rest: string[], grammar: Grammar): Generator<Part> {
  for (let arg = rest.shift(); arg !== undefined; arg = rest.shift()) {
    if (arg === "--") {
      yield { text: ["--"] };
      yield* rest.splice(0).map((word) => ({ word, literal: true, text: [word] }));
    } else {
      yield isFlag(arg) ? takeFlag(arg, rest, grammar) : { word: arg, literal: false, text: [arg] };
    }
  }
}

function takeFlag(arg: string, rest: string[], grammar: Grammar): Flag {
  const { aliases, takeValue, mayTakeValue = [], takeList = [] } = grammar;
  const isLong = grammar.longFlagsTakeOneDash ?? arg.startsWith("--");
  const spelling = isLong ? (arg.split("=", 1)[0] ?? arg) : arg.slice(0, 2);
  const standard = isLong ? spelling.replace(/^-(?=\w.)/, "--") : spelling;
  const name = aliases[standard] ?? standard;
  const attached = arg.slice(spelling.length);
  const needsValue = takeValue.includes(name) || takeList.includes(name);

  if (attached && (isLong || needsValue || mayTakeValue.includes(name))) {
    return { name, values: [attached.replace(/^=/, "")], text: [arg] };
  }
  if (attached) {
    // `-pc` is `-p -c`, but only known letters are split, so that other text stays as typed.
    if (!(spelling in aliases)) return { name, values: [], text: [arg] };
    rest.unshift(`-${attached}`);
    return { name, values: [], text: [spelling] };
  }

  const nextIsValue = (): boolean => rest[0] !== undefined && !isFlag(rest[0]);
  const values =
    needsValue || (mayTakeValue.includes(name) && nextIsValue()) ? rest.splice(0, 1) : [];
  while (takeList.includes(name) && nextIsValue()) values.push(...rest.splice(0, 1));
  return { name, values, text: [arg, ...values] };
}

function isFlag(arg: string): boolean {
  return arg.startsWith("-") && arg !== "-";
}
