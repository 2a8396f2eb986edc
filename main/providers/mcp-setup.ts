export interface McpSetup {
  provider: string;
}
