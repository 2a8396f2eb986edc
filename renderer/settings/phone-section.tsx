export function PhoneSection(): null {
  return null;
}
