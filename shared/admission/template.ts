const PLACEHOLDER = /\{\{\s*([^{}]*?[^{}\s])\s*\}\}/g;

/** The columns that a prompt names, as in `{{text}}`. */
export function columnsIn(template: string): string[] {
  return [...new Set([...template.matchAll(PLACEHOLDER)].map(([, name = ""]) => name))];
}

/** In one pass, so that an item's own braces stay text. */
export function fillIn(template: string, values: ReadonlyMap<string, string>): string {
  return template.replace(PLACEHOLDER, (_, name: string) => values.get(name) ?? "");
}

/** A rough count for text that no model has counted yet. By bytes, since other scripts cost more a letter. */
export function tokensIn(text: string): number {
  return Math.ceil(new TextEncoder().encode(text).length / 4);
}
