export default function AgentsPage(): null {
  return null;
}
