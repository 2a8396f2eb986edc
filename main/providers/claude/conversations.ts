export const provider = "claude";
