export const AGENT_TABLES = "";
