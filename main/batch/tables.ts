export const BATCH_TABLES = "";
