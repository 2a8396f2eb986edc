export default function BatchesPage(): null {
  return null;
}
