export const provider = "codex";
