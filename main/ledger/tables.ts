export const LEDGER_TABLES = "";
