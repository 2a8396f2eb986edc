export const PHONE_TABLES = "";
