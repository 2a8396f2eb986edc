export function AgentToolsSection(): null {
  return null;
}
